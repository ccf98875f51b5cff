package io.chaintally.api.etherscan;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MiningRewardsTest {
  /** Etherscan's documented example, whose two uncles are two blocks older. */
  @Test
  void unclesPayAsAtEtherscan() {
    MiningRewards rewards = new MiningRewards(2_165_403);

    assertThat(rewards.forUncleAt(2_165_401)).isEqualTo("3750000000000000000");
    assertThat(rewards.forIncluding(2)).isEqualTo("312500000000000000");
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0",
    "1, 5",
    "4369999, 5",
    "4370000, 3",
    "7280000, 2",
    "15537393, 2",
    "15537394, 0"
  })
  void theRewardFallsAtEachFork(long height, long ether) {
    assertThat(new MiningRewards(height).forBlock())
        .isEqualTo(BigInteger.valueOf(ether * 1_000_000_000_000_000_000L));
  }
}
