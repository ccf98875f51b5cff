package io.chaintally.topology.algorand;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProtocolsTest {
  @ParameterizedTest
  @CsvSource({
    "v12, false",
    "https://github.com/algorandfoundation/specs/tree/5615adc36bad610c7f165fa2967f4ecfa75125f0, false",
    "https://github.com/algorandfoundation/specs/tree/abd3d4823c6f77349fc04c3af7b1e99fe4df699f, true",
    "future, true"
  })
  void expiredStakeLeavesTheTotalFromV38On(String protocol, boolean drops) {
    assertThat(Protocols.dropsExpiredStake(protocol)).isEqualTo(drops);
  }
}
