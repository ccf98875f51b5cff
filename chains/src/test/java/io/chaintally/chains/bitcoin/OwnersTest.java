package io.chaintally.chains.bitcoin;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected addresses are those of BIP 173, BIP 350 and the CashAddr specification. */
class OwnersTest {
  private static final String KEY_HASH = "76a04053bda0a88bda5177b86a15c3b29f559873";
  private static final String CASH = "bitcoincash:qpm2qsznhks23z7629mms6s4cwef74vcwvy22gdx6a";
  private static final Owners BITCOIN = new Owners(KnownCoin.BITCOIN.coin());
  private static final Owners BITCOIN_CASH = new Owners(KnownCoin.BITCOIN_CASH.coin());

  @ParameterizedTest
  @CsvSource({
    "BITCOIN, 76a914" + KEY_HASH + "88ac, 1BpEi6DfDAUFd7GtittLSdBeYJvcoaVggu",
    "BITCOIN, a914" + KEY_HASH + "87, 3CWFddi6m4ndiGyKqzYvsFYagqDLPVMTzC",
    "BITCOIN, 0014751e76e8199196d454941c45d1b3a323f1433bd6, bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4",
    "BITCOIN, 6002751e, bc1sw50qgdz25j",
    "BITCOIN, 512079be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798, bc1p0xlxvlhemja6c4dqv22uapctqupfhlxm9h8z3k2e72q4k9hcz7vqzk5jj0",
    "BITCOIN_CASH, 76a914" + KEY_HASH + "88ac, " + CASH,
    "BITCOIN_CASH, a914" + KEY_HASH + "87, bitcoincash:ppm2qsznhks23z7629mms6s4cwef74vcwvn0h829pq",
    "BITCOIN_CASH_TESTNET, aa203173ef6623c6b48ffd1a3dcc0cc6489b0a07bb47a37f47cfef4fe69de825c06087, bchtest:pvch8mmxy0rtfrlarg7ucrxxfzds5pamg73h7370aa87d80gyhqxq7fqng6m6"
  })
  void aScriptAndItsAddressGiveEachOther(KnownCoin coin, String script, String address) {
    Owners owners = new Owners(coin.coin());

    assertThat(owners.of(bytes(script))).isEqualTo(address);
    assertThat(owners.script(address)).isEqualTo(bytes(script));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1BpEi6DfDAUFd7GtittLSdBeYJvcoaVggu",
        "qpm2qsznhks23z7629mms6s4cwef74vcwvy22gdx6a",
        "BITCOINCASH:QPM2QSZNHKS23Z7629MMS6S4CWEF74VCWVY22GDX6A",
        "bitcoincash:zpm2qsznhks23z7629mms6s4cwef74vcwvrqekrq9w"
      })
  void bitcoinCashTakesEverySpelling(String spelling) {
    assertThat(BITCOIN_CASH.canonical(spelling)).isEqualTo(CASH);
  }

  @Test
  void litecoinReadsItsOldScriptAddressesAndWritesTheNew() {
    Owners litecoin = new Owners(KnownCoin.LITECOIN.coin());

    assertThat(litecoin.canonical("3CWFddi6m4ndiGyKqzYvsFYagqDLPVMTzC"))
        .startsWith("M")
        .isEqualTo(litecoin.of(bytes("a914" + KEY_HASH + "87")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "0",
        CASH,
        "1BpEi6DfDAUFd7GtittLSdBeYJvcoaVggv",
        "tb1qw508d6qejxtdg4y5r3zarvary0c5xw7kxpjzsx",
        "bc1Qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4",
        "bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kemeawh",
        "bc1p0xlxvlhemja6c4dqv22uapctqupfhlxm9h8z3k2e72q4k9hcz7vqh2y7hd",
        "bc1gmk9yu",
        "script-00"
      })
  void whatIsNoAddressOfTheChainIsRefused(String text) {
    assertThatThrownBy(() -> BITCOIN.canonical(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("an address of Bitcoin");
  }

  @Test
  void whatNobodyCanSpendHasNoOwnerAndOtherScriptsOwnTheirOutputs() {
    assertThat(BITCOIN.of(bytes("6a0102"))).isNull();
    assertThat(BITCOIN.of(new byte[10_001])).isNull();
    assertThat(BITCOIN.of(new byte[0]))
        .isEqualTo("script-e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
    // Neither a multisig's key nor a hash with more behind it is credited.
    assertThat(BITCOIN.of(bytes("512102" + "11".repeat(32) + "51ae"))).startsWith("script-");
    assertThat(BITCOIN.of(bytes("76a914" + KEY_HASH + "88ac61"))).startsWith("script-");
    assertThat(BITCOIN_CASH.of(bytes("0014" + KEY_HASH))).startsWith("script-");
  }

  @ParameterizedTest
  @CsvSource({
    "1001, true",
    "20, true",
    "7202ccccfdfd00, true",
    "1000, false",
    "10fd0100, false",
    "23, false",
    "6000, false",
    "b001, false"
  })
  void coinsThatCarryWellFormedCashTokensBelongToTheirAddress(String tokens, boolean isValid) {
    byte[] field = bytes("ef" + "bb".repeat(32) + tokens + "76a914" + KEY_HASH + "88ac");

    assertThat(BITCOIN_CASH.of(field)).startsWith(isValid ? CASH : "script-");
    assertThat(BITCOIN.of(field)).startsWith("script-");
  }

  @ParameterizedTest
  @CsvSource({
    "0.29, 29000000",
    "99850808.70669570, 9985080870669570",
    "1e-8, 1",
    "0E-8, 0",
    "140000000000.00000001, 14000000000000000001"
  })
  void amountsAreExact(BigDecimal coins, BigInteger baseUnits) {
    assertThat(Coin.baseUnits(coins)).isEqualTo(baseUnits);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.290000001", "-1", "1e999999999"})
  void aNinthDecimalIsRefused(BigDecimal coins) {
    assertThatThrownBy(() -> Coin.baseUnits(coins)).isInstanceOf(IllegalArgumentException.class);
  }

  @Property(seed = "8", tries = 500)
  void anOwnerIsCanonicalAndNamesItsScript(
      @ForAll KnownCoin coin,
      @ForAll @Size(max = 42) byte[] payload,
      @ForAll @IntRange(max = 16) int version) {
    Owners owners = new Owners(coin.coin());
    String hash = HexFormat.of().formatHex(Arrays.copyOf(payload, 20));
    byte[] push = {(byte) (version == 0 ? 0 : 0x50 + version), (byte) payload.length};

    for (byte[] script :
        List.of(
            Bytes.concat(push, payload),
            bytes("76a914" + hash + "88ac"),
            bytes("a914" + hash + "87"))) {
      String owner = requireNonNull(owners.of(script));
      assertThat(owners.canonical(owner)).isEqualTo(owner);
      assertThat(owners.script(owner)).isEqualTo(owner.startsWith("script-") ? null : script);
    }
    assertThat(Coin.storedIn(coin.coin().toSettings())).isEqualTo(coin.coin());
  }

  private static byte[] bytes(String hex) {
    return HexFormat.of().parseHex(hex);
  }
}
