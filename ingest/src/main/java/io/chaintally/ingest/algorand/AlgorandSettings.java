package io.chaintally.ingest.algorand;

import io.chaintally.ingest.rpc.Provider;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a user can set for an Algorand network.
 *
 * @param providers one algod follower, or any number of block servers
 * @param token null to take it from the user-info of each URL
 * @param seed for a start above round 0; not read when resuming
 */
public record AlgorandSettings(
    List<Provider> providers,
    @Nullable String token,
    @Nullable Integer callsPerSecond,
    @Nullable SeedOrigin seed) {
  public static AlgorandSettings of(String url) {
    return new AlgorandSettings(List.of(new Provider(url)), null, null, null);
  }

  public AlgorandSettings withToken(@Nullable String newToken) {
    return new AlgorandSettings(providers, newToken, callsPerSecond, seed);
  }

  public AlgorandSettings withSeed(@Nullable SeedOrigin newSeed) {
    return new AlgorandSettings(providers, token, callsPerSecond, newSeed);
  }

  /** Without the token. */
  @Override
  public String toString() {
    return "Algorand at " + providers;
  }
}
