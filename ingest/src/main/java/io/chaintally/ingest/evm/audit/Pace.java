package io.chaintally.ingest.evm.audit;

import io.chaintally.ingest.rpc.Provider;
import java.time.Duration;
import java.util.List;

/**
 * How much auditing may cost.
 *
 * @param timePerToken times the number of watched tokens, the longest wait between two checks
 */
public record Pace(
    int callsPerSecond, int tokensPerStep, int holdersPerStep, Duration timePerToken) {
  public static final Pace LOCAL = new Pace(1000, 32, 500, Duration.ofMillis(100));
  public static final Pace HOSTED = new Pace(20, 5, 100, Duration.ofSeconds(2));

  public static Pace of(List<Provider> providers) {
    return providers.stream().allMatch(Provider::isLocal) ? LOCAL : HOSTED;
  }
}
