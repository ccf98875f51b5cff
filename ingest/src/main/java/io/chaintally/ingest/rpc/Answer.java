package io.chaintally.ingest.rpc;

import io.chaintally.ingest.NodeException;
import io.chaintally.schemas.Failure;
import org.jspecify.annotations.Nullable;

/**
 * A call's result, or its error, or neither if the node answered null. Short of a result or a
 * revert, every provider that could be asked was.
 *
 * @param provider its name in {@link ProviderHealth}
 * @param unanimous false if there is no result, and a provider that is down or behind may have one
 */
public record Answer<T>(
    @Nullable T result, @Nullable RpcError error, String provider, boolean unanimous) {
  public Answer(@Nullable T result, @Nullable RpcError error) {
    this(result, error, "", true);
  }

  /**
   * The result, or an error that says why there is none.
   *
   * @param what names the thing that was asked for, as in "the receipts of block 7"
   */
  public T require(String what) {
    if (result != null) {
      return result;
    }
    if (error != null && error.isPruned() && unanimous) {
      throw new Failure(
          "The node no longer has %s: %s".formatted(what, error),
          "Use an archive node, or index into a new --data folder with a later --from");
    }
    throw new NodeException(
        error == null
            ? "the node answered null for " + what
            : "the node refused %s: %s".formatted(what, error));
  }

  <U> Answer<U> withResult(@Nullable U other) {
    return new Answer<>(other, error, provider, unanimous);
  }
}
