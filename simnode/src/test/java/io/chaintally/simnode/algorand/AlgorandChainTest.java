package io.chaintally.simnode.algorand;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AlgorandChainTest {
  private static final int ROUNDS = 1_000;

  private final AlgorandConfig config = AlgorandConfig.small(1).withRewardsEvery(10);
  private final AlgorandChain chain = new AlgorandChain(config);

  @AfterEach
  void closeChain() {
    chain.close();
  }

  @Test
  void replaysTheSameRounds() {
    chain.mine(ROUNDS);
    try (AlgorandChain again = new AlgorandChain(config)) {
      again.mine(1);
      again.mine(ROUNDS - 1);

      assertThat(again.delta(ROUNDS)).isEqualTo(chain.delta(ROUNDS));
    }
  }

  @Test
  void aSmallNetworkHasEveryKindOfEvent() {
    chain.mine(ROUNDS);

    String blocks =
        IntStream.rangeClosed(1, ROUNDS)
            .mapToObj(round -> new String(chain.block(round), ISO_8859_1))
            .collect(Collectors.joining());
    assertThat(
            List.of(
                "keyreg", "votelst", "partupdrmv", "partupdabs", "\u00a5close", "aclose", "acfg"))
        .allMatch(blocks::contains);
  }

  @Test
  void keepsTheMoneySupply() {
    AlgorandTruth truth = chain.truth();

    assertThat(sum(truth.pendingRewards(ROUNDS))).isPositive();
    assertThat(sum(truth.balances(ROUNDS)) + sum(truth.pendingRewards(ROUNDS)))
        .isEqualTo(sum(truth.balances(0)));
  }

  @Test
  void drawsProposersByStake() {
    AlgorandTruth truth = chain.truth();
    String largest =
        Collections.max(truth.stakes(1).entrySet(), Map.Entry.comparingByValue()).getKey();
    double expected = 0;
    double proposed = 0;
    for (int round = 1; round <= 3 * ROUNDS; round++) {
      Map<String, Long> stakes = truth.stakes(round);
      assertThat(stakes).containsKey(truth.proposer(round));
      expected += stakes.get(largest) / (double) sum(stakes);
      proposed += truth.proposer(round).equals(largest) ? 1 : 0;
    }
    assertThat(proposed).isCloseTo(expected, withinPercentage(10));
  }

  private static long sum(Map<String, Long> amounts) {
    return amounts.values().stream().mapToLong(Long::longValue).sum();
  }
}
