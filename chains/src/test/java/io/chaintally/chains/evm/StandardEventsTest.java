package io.chaintally.chains.evm;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.chaintally.chains.Event;
import java.math.BigInteger;
import java.net.URI;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.web3j.abi.DefaultFunctionEncoder;
import org.web3j.abi.datatypes.DynamicArray;
import org.web3j.abi.datatypes.Type;
import org.web3j.abi.datatypes.Utf8String;
import org.web3j.abi.datatypes.generated.Int24;
import org.web3j.abi.datatypes.generated.Int256;
import org.web3j.abi.datatypes.generated.Uint256;

/** Topics are those of the deployed contracts, and data is encoded by web3j. */
class StandardEventsTest {
  private static final String TRANSFER =
      "0xddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef";
  private static final String BATCH =
      "0x4a39dc06d4c0dbc64b70af90fd698a233a518aa5d07e595d983b8c0526c8f7fb";
  private static final String URI =
      "0x6bb7ff708619ba0610cba295a58592e0451dee2622938c8755667688daf3529b";
  private static final String SWAP =
      "0xc42079f94a6350d7e6235f29174924f928cc2ac818eb64fed8004e115fbcca67";
  private static final String ALICE = "0x" + "a1".repeat(20);
  private static final String PARTY = "0x" + "0".repeat(24) + ALICE.substring(2);
  private static final String SEVEN = "0x" + "0".repeat(63) + "7";

  @Test
  void theNumberOfTopicsTellsAnAmountFromAnItem() {
    assertThat(StandardEvents.decode(List.of(TRANSFER, PARTY, PARTY), SEVEN).arguments())
        .endsWith(new Event.Argument("value", "uint256", false, "7"));
    assertThat(StandardEvents.decode(List.of(TRANSFER, PARTY, PARTY, SEVEN), "0x").arguments())
        .endsWith(new Event.Argument("tokenId", "uint256", true, "7"));
  }

  @Test
  void signedNumbersAndTextAreRead() {
    String swap =
        encode(new Int256(-5), new Int256(6), new Uint256(7), new Uint256(8), new Int24(-887_272));

    assertThat(values(List.of(SWAP, PARTY, PARTY), swap))
        .containsExactly(ALICE, ALICE, "-5", "6", "7", "8", "-887272");
    assertThat(values(List.of(URI, SEVEN), encode(new Utf8String("ipfs://é/{id}"))))
        .containsExactly("ipfs://é/{id}", "7");
  }

  @Test
  void whatLacksTheShapeIsNoEvent() {
    assertThat(StandardEvents.decode(List.of(), "0x")).isNull();
    assertThat(StandardEvents.decode(List.of(TRANSFER, PARTY, PARTY), SEVEN + "00")).isNull();
    assertThat(StandardEvents.decode(List.of(TRANSFER, PARTY, TRANSFER), SEVEN)).isNull();
    assertThat(StandardEvents.decode(List.of(URI, SEVEN), "0x" + "f".repeat(128))).isNull();
  }

  @Property(seed = "7", tries = 100)
  void aBatchIsDecodedOnlyWhole(
      @ForAll @Size(min = 1, max = 5) List<Long> numbers, @ForAll int cut) {
    List<String> ids = Lists.transform(numbers, Long::toUnsignedString);
    DynamicArray<Uint256> array =
        new DynamicArray<>(
            Uint256.class, Lists.transform(ids, id -> new Uint256(new BigInteger(id))));
    String data = encode(array, array);
    List<String> topics = List.of(BATCH, PARTY, PARTY, PARTY);

    assertThat(values(topics, data)).containsExactly(ALICE, ALICE, ALICE, ids, ids);
    assertThat(
            StandardEvents.decode(
                topics, data.substring(0, 2 + 2 * Math.floorMod(cut, data.length() / 2 - 1))))
        .isNull();
  }

  private static List<Object> values(List<String> topics, String data) {
    return Lists.transform(StandardEvents.decode(topics, data).arguments(), Event.Argument::value);
  }

  private static String encode(Type<?>... values) {
    return "0x" + new DefaultFunctionEncoder().encodeParameters(List.of(values));
  }
}
