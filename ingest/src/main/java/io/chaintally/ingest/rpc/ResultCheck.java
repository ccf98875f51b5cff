package io.chaintally.ingest.rpc;

/** Checks a result against what the caller knows. It may be called again for the same call. */
@FunctionalInterface
public interface ResultCheck<T> {
  /**
   * Throws {@link io.chaintally.ingest.NodeException} to hold the result against its provider and
   * have the call made again, of another if there is one.
   *
   * @param index the call's place in its list
   */
  void check(int index, T result);
}
