package io.chaintally.app.cli;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.ingest.evm.EvmSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What only an EVM network takes. */
final class EvmOptions {
  @Option(
      names = "--genesis",
      paramLabel = "FILE",
      description = "EVM: the chain's genesis.json, for the native balances that no block shows.")
  private @Nullable Path genesis;

  @Option(
      names = "--wrapped-coin",
      paramLabel = "ADDRESS",
      split = ",",
      description = "EVM: a wrapped coin that is not recognised by itself. Repeats.")
  private List<String> wrappedCoins = new ArrayList<>();

  @Option(
      names = "--reorg-depth",
      paramLabel = "N",
      description = "EVM: how deep a block is final if the node names none (default: 256).")
  private @Nullable Integer reorgDepth;

  boolean anyGiven() {
    return genesis != null || !wrappedCoins.isEmpty() || reorgDepth != null;
  }

  EvmSettings settings() {
    int depth = requireNonNullElse(reorgDepth, EvmSettings.DEFAULT_REORG_DEPTH);
    Usage.check(depth >= 0, "--reorg-depth cannot be negative");
    try {
      return new EvmSettings(
          genesis,
          depth,
          ImmutableSet.copyOf(Lists.transform(wrappedCoins, new EvmFormat()::address)));
    } catch (IllegalArgumentException e) {
      throw new Usage("--wrapped-coin: " + e.getMessage());
    }
  }
}
