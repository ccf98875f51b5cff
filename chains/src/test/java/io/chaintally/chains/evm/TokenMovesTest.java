package io.chaintally.chains.evm;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.chaintally.avro.EvmLog;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class TokenMovesTest {
  private static final String TRANSFER =
      "ddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef";
  private static final String BATCH =
      "4a39dc06d4c0dbc64b70af90fd698a233a518aa5d07e595d983b8c0526c8f7fb";
  private static final String DEPOSIT =
      "e1fffcc4923d04b559f4d29a8bfc6cda04eb5b0d3c460751c2402c5c5cc9109c";
  private static final String CONTRACT = "0x" + "c0".repeat(20);

  @Property(seed = "1")
  void aBatchOfAnyWordsIsReadWholeOrNotAtAll(
      @ForAll @Size(max = 10) List<@IntRange(min = -2, max = 200) Integer> words) {
    String data = words.stream().map(TokenMovesTest::word).collect(Collectors.joining());

    TokenMoves read =
        TokenMoves.of(List.of(log(CONTRACT, BATCH + word(1) + word(2) + word(3), data)));

    assertThat(read.malformed() == 0 || read.moves().isEmpty()).isTrue();
    assertThat(read.moves()).hasSizeLessThanOrEqualTo(words.size());
  }

  @Property(seed = "2", tries = 100)
  void aWellFormedBatchKeepsItsOrderAndRepeats(
      @ForAll @Size(max = 6) List<@IntRange(max = 3) Integer> ids) {
    StringBuilder data = new StringBuilder(word(64) + word(96 + 32 * ids.size()));
    for (int factor : List.of(1, 10)) {
      data.append(word(ids.size()));
      ids.forEach(id -> data.append(word(id * factor)));
    }

    TokenMoves read =
        TokenMoves.of(List.of(log(CONTRACT, BATCH + word(1) + word(2) + word(3), data.toString())));

    assertThat(read.moves())
        .map(move -> move.id() + ":" + move.amount())
        .isEqualTo(Lists.transform(ids, id -> id + ":" + id * 10));
  }

  @Test
  void aWrapThatIsAlsoLoggedAsAMintCountsOnce() {
    TokenMoves read =
        TokenMoves.of(
            List.of(
                log(CONTRACT, TRANSFER + word(0) + word(7), word(5)),
                log(CONTRACT, DEPOSIT + word(7), word(5))));

    assertThat(read.moves()).map(TokenMove::shape).containsExactly(LogShape.ERC20);
  }

  @Test
  void dirtyAddressesAreMalformedAndTheSystemAddressIsNoToken() {
    TokenMoves read =
        TokenMoves.of(
            List.of(
                log(CONTRACT, TRANSFER + word(-1) + word(7), word(5)),
                log("0x" + "f".repeat(39) + "e", TRANSFER + word(1) + word(7), word(5))));

    assertThat(read).isEqualTo(new TokenMoves(List.of(), 1));
  }

  private static String word(int value) {
    return (value < 0 ? "f" : "0").repeat(56) + HexFormat.of().toHexDigits(value);
  }

  private static EvmLog log(String contract, String topics, String data) {
    return new EvmLog(Hex.parse(contract), Hex.parse("0x" + topics), Hex.parse("0x" + data), null);
  }
}
