package io.chaintally.app.cli;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.chaintally.app.StoredNetwork;
import io.chaintally.chains.Scope;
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

  @Option(
      names = "--scope",
      paramLabel = "SCOPE",
      description =
          "EVM: full, or tokens for transfers and balances alone. Default: the folder's, else full.")
  private @Nullable String scope;

  @Option(
      names = {"--token", "--tokens"},
      paramLabel = "ID",
      split = ",",
      description = "EVM: only this contract, or contract:id, from its creation on. Repeats.")
  private List<String> tokens = new ArrayList<>();

  /** Null if the options leave it open. */
  @Nullable Scope scope() {
    Usage.check(scope == null || scope.matches("(?i)full|tokens"), "--scope takes full or tokens");
    boolean full = "full".equalsIgnoreCase(scope);
    if (tokens.isEmpty()) {
      return scope == null ? null : full ? Scope.FULL : Scope.ALL_TOKENS;
    }
    Usage.check(!full, "--token implies --scope tokens, so leave out --scope full");
    try {
      List<String> ids = tokens.stream().map(new EvmFormat()::token).toList();
      Usage.check(
          !ids.contains(EvmFormat.NATIVE),
          "--token takes contracts: the native coin needs the full scope");
      return Scope.ofTokens(ids);
    } catch (IllegalArgumentException e) {
      throw new Usage(
          "--token is for EVM chains, and takes a contract address, or contract:id for ERC-1155");
    }
  }

  boolean anyGiven() {
    return genesis != null
        || !wrappedCoins.isEmpty()
        || reorgDepth != null
        || !requireNonNullElse(scope(), Scope.FULL).isFull();
  }

  EvmSettings settings(@Nullable StoredNetwork stored) {
    Scope chosen = requireNonNullElse(scope(), stored == null ? Scope.FULL : stored.scope());
    if (stored != null) {
      chosen.requireSameAs(stored.scope());
    }
    int depth = requireNonNullElse(reorgDepth, EvmSettings.DEFAULT_REORG_DEPTH);
    Usage.check(depth >= 0, "--reorg-depth cannot be negative");
    try {
      return new EvmSettings(
          genesis,
          depth,
          ImmutableSet.copyOf(Lists.transform(wrappedCoins, new EvmFormat()::address)),
          chosen);
    } catch (IllegalArgumentException e) {
      throw new Usage("--wrapped-coin: " + e.getMessage());
    }
  }
}
