package io.chaintally.app.cli;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.StoredNetwork;
import io.chaintally.chains.Scope;
import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.ingest.NodeProbe;
import io.chaintally.ingest.evm.EvmProbe;
import io.chaintally.ingest.evm.EvmSettings;
import io.chaintally.ingest.evm.availability.EvNode;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import okhttp3.HttpUrl;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What only an EVM network takes. */
final class EvmOptions implements FamilyOptions {
  /** Waiting for news takes four calls a second. */
  private static final int MIN_EVNODE_RATE = 5;

  @Option(
      names = "--wrapped-coin",
      paramLabel = "ADDRESS",
      split = ",",
      description = "EVM: a wrapped coin that is not recognised by itself. Repeats.")
  private List<String> wrappedCoins = new ArrayList<>();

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

  @Option(
      names = "--internal-transfers",
      description =
          "EVM: list the coin's transfers, with those that contracts make. Fixed at the first run.")
  private boolean internalTransfers;

  @Option(
      names = "--evnode",
      paramLabel = "URL",
      description = "EVM: the rollup's ev-node, which tells where each block stands on Celestia.")
  private @Nullable String evNode;

  @Option(
      names = "--evnode-rate",
      paramLabel = "N",
      description = "EVM: calls a second to the ev-node (default: ${DEFAULT-VALUE}).")
  private int evNodeRate = 50;

  @Mixin private final NftOptions nft = new NftOptions();

  @Override
  public Set<Shared> takes() {
    return EnumSet.allOf(Shared.class);
  }

  @Override
  public void checkUsage() {
    givenScope();
    nft.settings();
    Usage.check(
        evNode == null || HttpUrl.parse(evNode) != null,
        "--evnode takes a URL such as http://localhost:7331");
    Usage.check(evNodeRate >= MIN_EVNODE_RATE, "--evnode-rate must be at least " + MIN_EVNODE_RATE);
  }

  @Override
  public List<String> given() {
    return FamilyOptions.given(
        ImmutableMap.of(
            "--wrapped-coin",
            !wrappedCoins.isEmpty(),
            "--token",
            !tokens.isEmpty(),
            "--internal-transfers",
            internalTransfers,
            "--evnode",
            evNode != null,
            "--scope tokens",
            "tokens".equalsIgnoreCase(scope)));
  }

  @Override
  public NetworkPlan plan(Request request) {
    Usage.check(
        evNode == null || scope(request.stored()).isFull(), "--evnode needs the full scope");
    RpcClient rpc = request.rpc().get();
    return NetworkPlan.evm(
            request.name(),
            rpc,
            settings(request),
            request.range(),
            request.shards(),
            request.retention())
        .withNfts(nft.job(rpc))
        .withEvNode(evNode == null ? null : new EvNode(new Provider(evNode), evNodeRate));
  }

  @Override
  public NodeProbe probe(Provider provider, Request request) {
    return new EvmProbe(provider, request.rpcRate(), settings(request));
  }

  /** Null if the options leave it open. */
  private @Nullable Scope givenScope() {
    Usage.check(scope == null || scope.matches("(?i)full|tokens"), "--scope takes full or tokens");
    boolean full = "full".equalsIgnoreCase(scope);
    if (internalTransfers) {
      Usage.check(
          tokens.isEmpty() && (full || scope == null),
          "--internal-transfers needs the full scope, so leave out --scope and --token");
      return Scope.FULL_WITH_INTERNAL;
    }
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

  Scope scope(@Nullable StoredNetwork stored) {
    Scope chosen = requireNonNullElse(givenScope(), stored == null ? Scope.FULL : stored.scope());
    if (stored != null && stored.scope().internalTransfers() && chosen.equals(Scope.FULL)) {
      return stored.scope();
    }
    if (stored != null) {
      chosen.requireSameAs(stored.scope());
    }
    return chosen;
  }

  private EvmSettings settings(Request request) {

    try {
      return new EvmSettings(
          request.genesis(),
          requireNonNullElse(request.reorgDepth(), EvmSettings.DEFAULT_REORG_DEPTH),
          ImmutableSet.copyOf(Lists.transform(wrappedCoins, new EvmFormat()::address)),
          scope(request.stored()));
    } catch (IllegalArgumentException e) {
      throw new Usage("--wrapped-coin: " + e.getMessage());
    }
  }
}
