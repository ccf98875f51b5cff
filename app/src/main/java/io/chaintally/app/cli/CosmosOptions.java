package io.chaintally.app.cli;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.app.CosmosPlans;
import io.chaintally.app.NetworkPlan;
import io.chaintally.chains.cosmos.Addresses;
import io.chaintally.chains.cosmos.CosmosFormat;
import io.chaintally.ingest.NodeProbe;
import io.chaintally.ingest.cosmos.CosmosProbe;
import io.chaintally.ingest.cosmos.CosmosSettings;
import io.chaintally.ingest.rpc.Provider;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What only a Cosmos network takes. */
final class CosmosOptions implements FamilyOptions {
  @Option(
      names = "--native-denom",
      paramLabel = "DENOM",
      description = "Cosmos: what native stands for. Default: the staking denom.")
  private @Nullable String nativeDenom;

  @Option(
      names = "--cw20",
      paramLabel = "ADDRESS",
      split = ",",
      description = "Cosmos: index this CW20 contract's balances and events. Repeats.")
  private List<String> cw20 = new ArrayList<>();

  @Option(
      names = {"--wasm-contract", "--wasm-contracts"},
      paramLabel = "ADDRESS",
      split = ",",
      description = "Cosmos: keep this contract's wasm events as logs. Repeats.")
  private List<String> wasmContracts = new ArrayList<>();

  @Option(
      names = "--opening-balances",
      paramLabel = "N",
      description = "Cosmos: how many balances are read at the start at most (default: 1000000).")
  private @Nullable Integer openingLimit;

  @Override
  public Set<Shared> takes() {
    return Set.of(Shared.GENESIS);
  }

  @Override
  public void checkUsage() {
    settings(null);
  }

  @Override
  public List<String> given() {
    return FamilyOptions.given(
        ImmutableMap.of(
            "--native-denom",
            nativeDenom != null,
            "--cw20",
            !cw20.isEmpty(),
            "--wasm-contract",
            !wasmContracts.isEmpty(),
            "--opening-balances",
            openingLimit != null));
  }

  @Override
  public NetworkPlan plan(Request request) {
    return CosmosPlans.of(
        request.name(),
        request.rpc().get(),
        settings(request.genesis()),
        request.stored() == null ? Map.of() : request.stored().source(),
        request.range(),
        request.shards(),
        request.retention());
  }

  @Override
  public NodeProbe probe(Provider provider, Request request) {
    return new CosmosProbe(provider, request.rpcRate(), settings(request.genesis()));
  }

  @CanIgnoreReturnValue
  private CosmosSettings settings(@Nullable Path genesis) {
    Usage.check(openingLimit == null || openingLimit > 0, "--opening-balances must be at least 1");
    Usage.check(
        nativeDenom == null
            || (CosmosFormat.isDenom(nativeDenom) && Addresses.canonical(nativeDenom) == null),
        "--native-denom takes a denom, such as uatom");
    return new CosmosSettings(
        genesis,
        nativeDenom == null ? null : CosmosFormat.denom(nativeDenom),
        contracts("--cw20", cw20),
        contracts("--wasm-contract", wasmContracts),
        requireNonNullElse(openingLimit, CosmosSettings.DEFAULT_OPENING_LIMIT));
  }

  private static Set<String> contracts(String option, List<String> given) {
    Set<String> contracts = new TreeSet<>();
    for (String text : given) {
      String address = Addresses.canonical(text.strip());
      if (address == null) {
        throw new Usage(
            "%s takes bech32 addresses, and %s is none or is mistyped".formatted(option, text));
      }
      contracts.add(address);
    }
    return contracts;
  }
}
