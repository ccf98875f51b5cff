package io.chaintally.points.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chaintally.points.Standing;
import io.chaintally.points.programme.Programme;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class ExportsTest {
  private static final Standing FIRST = standing("0x" + "11".repeat(20), "5");
  private static final Standing SECOND = standing("0x" + "22".repeat(20), "2.5");
  private static final Standing THIRD = standing("0x" + "33".repeat(20), "0.000000000000000001");
  private static final Standing ELSEWHERE = standing("neutron1abc", "3");

  /** The roots are those of OpenZeppelin's merkle-tree 1.0.8. */
  @Test
  void theTreeHasOpenZeppelinsRoots() {
    MerkleTree two = new MerkleTree(Programme.Leaf.ADDRESS, List.of(FIRST, ELSEWHERE, SECOND));

    assertThat(two.root())
        .isEqualTo("0xd4dee0beab2d53f2cc83e567171bd2820e49898130a22622b10ead383e90bd77");
    assertThat(two.leftOut()).isEqualTo(1);
    assertThat(new MerkleTree(Programme.Leaf.ADDRESS, List.of(FIRST, SECOND, THIRD)).root())
        .isEqualTo("0xd673f832e8ae578ea16450035956e30f27212b91d6cd26edbef07c90546302ff");
    assertThat(new MerkleTree(Programme.Leaf.ADDRESS, List.of()).root()).isNull();
  }

  @Test
  void messagesAreBatchedAndClearWhatWasTakenAway() throws IOException {
    SetBalances messages =
        new SetBalances(
            List.of(FIRST, standing("neutron1x", "4"), ELSEWHERE),
            new TreeSet<>(List.of("neutron1abc", "neutron1gone", SECOND.address())),
            address -> address.startsWith("neutron"));
    StringWriter out = new StringWriter();

    messages.write(2, out);

    assertThat(out)
        .hasToString(
            """
            {"set_balances":{"balances":[["neutron1x","4000000000000000000"],["neutron1abc","3000000000000000000"]]}}
            {"set_balances":{"balances":[["neutron1gone","0"]]}}
            """);
    assertThat(messages.leftOut()).isEqualTo(1);
  }

  @Test
  void pointsThatAContractCannotHoldAreRefused() {
    assertThatThrownBy(() -> new SetBalances(List.of(standing("a", "1e21")), Set.of(), any -> true))
        .hasMessageContaining("Uint128");
    assertThatThrownBy(() -> new MerkleTree(Programme.Leaf.STRING, List.of(standing("a", "1e60"))))
        .hasMessageContaining("uint256");
  }

  private static Standing standing(String address, String points) {
    return new Standing(address, new BigDecimal(points).setScale(18));
  }
}
