package io.chaintally.ingest.bitcoin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chaintally.ingest.NodeException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.bitcoinj.base.Sha256Hash;
import org.junit.jupiter.api.Test;

/** Blocks that are put together here, from the layouts in the nodes' source. */
class RawBlockTest {
  private static final String NO_HASH = "00".repeat(32);

  @Test
  void aMergeMinedBlocksProofOfWorkIsPassedOver() {
    String coinbase = transaction(1);
    String branch = "02" + NO_HASH + NO_HASH + "00000000";
    String proof = transaction(2) + NO_HASH + branch + branch + header("02000000", NO_HASH);

    for (String body : List.of(proof + "01" + coinbase, "01" + coinbase)) {
      assertThat(
              parse(header("04016200", hash(coinbase)) + body)
                  .transactions()
                  .get(0)
                  .outputs()
                  .get(0)
                  .getValue()
                  .value)
          .isOne();
    }
  }

  @Test
  void aBlockThatRepeatsItsLastTransactionIsRefusedThoughItsRootFits() {
    List<String> all = List.of(transaction(1), transaction(2), transaction(3));
    String root =
        hash(hash(hash(all.get(0)) + hash(all.get(1))) + hash(hash(all.get(2)).repeat(2)));
    String header = header("01000000", root);

    assertThat(parse(header + "03" + String.join("", all)).transactions()).hasSize(3);
    assertThatThrownBy(() -> parse(header + "04" + String.join("", all) + all.get(2)))
        .isInstanceOf(NodeException.class);
  }

  @Property(seed = "8", tries = 400)
  void noChangedByteAndNoCutGoesUnnoticed(@ForAll short place, @ForAll byte change) {
    byte[] block =
        HexFormat.of().parseHex(header("01000000", hash(transaction(1))) + "01" + transaction(1));
    int at = 80 + Math.floorMod(place, block.length - 80);
    block[at] ^= change;

    assertThatThrownBy(() -> RawBlock.parse(change == 0 ? Arrays.copyOf(block, at) : block))
        .isInstanceOf(NodeException.class);
  }

  private static String transaction(int amount) {
    return "01000000"
        + "01"
        + NO_HASH
        + "ffffffff"
        + "0151"
        + "ffffffff"
        + "01"
        + "%02x00000000000000".formatted(amount)
        + "0151"
        + "00000000";
  }

  private static String header(String version, String root) {
    return version + NO_HASH + root + "00".repeat(12);
  }

  private static String hash(String hex) {
    return HexFormat.of().formatHex(Sha256Hash.hashTwice(HexFormat.of().parseHex(hex)));
  }

  private static RawBlock parse(String hex) {
    return RawBlock.parse(HexFormat.of().parseHex(hex));
  }
}
