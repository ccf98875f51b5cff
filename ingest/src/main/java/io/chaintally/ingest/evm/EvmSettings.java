package io.chaintally.ingest.evm;

import io.chaintally.chains.Scope;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a user can set for an EVM network.
 *
 * @param reorgDepth how deep a reorganisation may go on a node that names no finalized block
 * @param wrappedCoins contracts to treat as wrappers besides those that are recognised
 */
public record EvmSettings(
    @Nullable Path genesis, int reorgDepth, Set<String> wrappedCoins, Scope scope) {
  public static final int DEFAULT_REORG_DEPTH = 256;

  public EvmSettings(@Nullable Path genesis, int reorgDepth, Set<String> wrappedCoins) {
    this(genesis, reorgDepth, wrappedCoins, Scope.FULL);
  }
}
