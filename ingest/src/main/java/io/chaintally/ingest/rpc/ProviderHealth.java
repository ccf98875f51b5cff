package io.chaintally.ingest.rpc;

import org.jspecify.annotations.Nullable;

/**
 * How one provider is doing. Nothing in it is secret.
 *
 * @param provider host:port, with a suffix such as #2 if that is not unique
 * @param state one of unchecked, ok, behind, limited, failing, paused, refused and wrong-chain
 * @param latencyMillis a moving average; null before the first answer
 * @param requests HTTP requests sent so far
 * @param calls in those requests
 * @param failures requests that failed, or whose answer failed a check
 * @param retries requests that repeated one that had failed, here or elsewhere
 * @param batchSize the most calls that it now gets in one request
 * @param concurrency the most requests that it now gets at once
 */
public record ProviderHealth(
    String provider,
    String state,
    @Nullable Double latencyMillis,
    long requests,
    long calls,
    long failures,
    long retries,
    int batchSize,
    int concurrency,
    int inFlight,
    @Nullable String lastError) {
  /** Whether it is taking its share of the requests. */
  public boolean isServing() {
    return state.equals("ok") || state.equals("behind");
  }
}
