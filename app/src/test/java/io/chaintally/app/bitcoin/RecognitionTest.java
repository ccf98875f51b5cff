package io.chaintally.app.bitcoin;

import static io.chaintally.app.bitcoin.StandInNode.MAIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chaintally.app.bitcoin.StandInNode.Served;
import io.chaintally.app.cli.InProcess;
import io.chaintally.chains.bitcoin.Coin;
import io.chaintally.chains.bitcoin.KnownCoin;
import io.chaintally.ingest.bitcoin.BitcoinSettings;
import io.chaintally.ingest.bitcoin.BitcoinSource;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.schemas.Failure;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which coin a new network gets, and which nodes it takes from then on. */
class RecognitionTest {
  private static final long SPLIT = 478_559;
  private static final long FUTURE = 10_000_000;
  private static final String BTC =
      "00000000000000000019f112ec0a9982926f1258cdcc558dd7c3b7e5dc7fa148";
  private static final String BCH =
      "000000000000000000651ef99cb9fcbe0dadde1d424bd9f15ff20136191a5eec";
  private static final String OTHER = "1".repeat(64);
  private static final Map<Long, String> YOUNG = Map.of(0L, MAIN);
  private static final Map<Long, String> CASH =
      Map.of(
          0L,
          MAIN,
          SPLIT,
          BCH,
          556_767L,
          "0000000000000000004626ff6e3b936941d341c5932ece4357eeccac44e6d56c",
          661_648L,
          "0000000000000000029e471c41818d24b8b74c911071c4ef0b4a0509f9b5a8ce");
  private static final Map<Long, String> SV = Map.of(0L, MAIN, SPLIT, BCH, 556_767L, OTHER);

  @Test
  void blocksTellBitcoinCashWhateverTheNodeCallsItself() {
    assertThat(open("/Satoshi:0.21.0/", CASH, null, Map.of(), Map.of()))
        .containsEntry("cashAddr", "bitcoincash");
  }

  @Test
  void beforeTheSplitOnlyTheNodesProgramOrTheUserCanTell() {
    assertThat(open("/Satoshi:27.0.0/", YOUNG, null, Map.of(), Map.of()))
        .containsEntry("coinSymbol", "BTC");
    assertThat(open("/btcwire:0.5.0/", YOUNG, KnownCoin.BITCOIN_CASH, Map.of(), Map.of()))
        .containsEntry("coinSymbol", "BCH");
    assertThatThrownBy(() -> open("/btcwire:0.5.0/", YOUNG, null, Map.of(), Map.of()))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("--coin bitcoin or --coin bitcoin-cash");
  }

  @Test
  void anotherChainIsNeverTakenForItsRelativeAndNeedsItsParameters() {
    assertThatThrownBy(() -> open("/Satoshi:1.0/", SV, null, Map.of(), Map.of()))
        .hasMessageContainingAll("none that Chaintally knows", "--p2pkh-version");
    assertThatThrownBy(() -> open("", SV, KnownCoin.BITCOIN_CASH, Map.of(), Map.of()))
        .hasMessageContaining("not those of bitcoin-cash");
    assertThatThrownBy(() -> open("", YOUNG, KnownCoin.LITECOIN, Map.of(), Map.of()))
        .hasMessageContaining("not those of litecoin");

    assertThat(
            Coin.storedIn(
                open(
                    "",
                    SV,
                    null,
                    Map.of("coinSymbol", "BSV", "p2pkh", "0", "p2sh", "5"),
                    Map.of())))
        .isEqualTo(new Coin("BSV", "BSV", 0, 5, null, null, null));
  }

  @Test
  void aNetworkThatBeganBeforeTheSplitKeepsToItsSideAndItsCoin() {
    Map<String, String> stored = open("/Satoshi:27.0.0/", YOUNG, null, Map.of(), Map.of());

    assertThat(open("", Map.of(0L, MAIN, SPLIT, BTC), KnownCoin.BITCOIN, Map.of(), stored))
        .isEqualTo(stored);
    assertThatThrownBy(() -> open("", CASH, null, Map.of(), stored))
        .hasMessageContaining("another chain than the one that was indexed, Bitcoin");
    assertThatThrownBy(() -> open("", YOUNG, null, Map.of("p2sh", "6"), stored))
        .hasMessageContaining("other parameters");
  }

  @ParameterizedTest
  @CsvSource({
    "--coin=ether, --coin takes one of",
    "--p2sh-version=256, 0 to 255",
    "--bech32-prefix=bc1:, lower-case letters",
    "--rpc-cookie=127.0.0.1:1=file, which one of"
  })
  void aBadOptionIsRefusedBeforeAnyNodeIsAsked(
      String option, String message, @TempDir Path folder) {
    try (StandInNode node = new StandInNode("", YOUNG, List.of())) {
      assertThat(
              InProcess.run(
                  List.of("run", "--chain=bitcoin", "--rpc", node.url(), "--data", folder, option)))
          .matches(outcome -> outcome.err().contains("Usage") && outcome.err().contains(message));
    }
  }

  private static Map<String, String> open(
      String program,
      Map<Long, String> hashes,
      @Nullable KnownCoin named,
      Map<String, String> parameters,
      Map<String, String> stored) {
    Served head = new Served(Collections.max(hashes.keySet()) + 1, "2".repeat(64), "", "");
    try (StandInNode node = new StandInNode(program, hashes, List.of(head));
        BitcoinSource source =
            new BitcoinSource(
                new BitcoinSettings(
                    List.of(new Provider(node.url().toString())), null, named, parameters, 100),
                coin -> {})) {
      return source.open(stored, FUTURE);
    }
  }
}
