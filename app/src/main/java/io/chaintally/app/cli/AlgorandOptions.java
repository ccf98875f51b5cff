package io.chaintally.app.cli;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.StakeRules;
import io.chaintally.ingest.NodeProbe;
import io.chaintally.ingest.algorand.AlgorandProbe;
import io.chaintally.ingest.algorand.AlgorandSettings;
import io.chaintally.ingest.algorand.SeedOrigin;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.schemas.Failure;
import io.chaintally.schemas.Voting;
import io.chaintally.sink.StakeSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What only an Algorand network takes. A stake setting holds until it is given another value. */
final class AlgorandOptions implements FamilyOptions {
  private static final int MAX_DAYS = 20_000;

  @Option(
      names = "--rpc-token",
      paramLabel = "TOKEN",
      description = "Algorand: the node's API token.")
  private @Nullable String token;

  @Option(
      names = "--seed-file",
      paramLabel = "FILE",
      description = "Algorand: start after this output of stake --export.")
  private @Nullable Path seedFile;

  @Option(
      names = "--seed-indexer",
      paramLabel = "URL",
      description = "Algorand: start now, with this Indexer's online accounts.")
  private @Nullable String seedIndexer;

  @Option(
      names = "--seed-token",
      paramLabel = "TOKEN",
      description = "Algorand: that Indexer's token.")
  private @Nullable String seedToken;

  @Option(
      names = "--stake-exit-lag",
      paramLabel = "N",
      description = "Algorand: 320 as on the network, or 321 as in AlgoNode's exporter.")
  private @Nullable Integer exitLag;

  @Option(
      names = "--stake-snapshots",
      arity = "1",
      paramLabel = "BOOL",
      description = "Algorand: fill online_stake (default: true).")
  private @Nullable Boolean snapshots;

  @Option(
      names = "--stake-aggregates",
      arity = "1",
      paramLabel = "BOOL",
      description = "Algorand: fill online_stake_ag* (default: true).")
  private @Nullable Boolean aggregates;

  @Option(
      names = "--stake-bin",
      paramLabel = "N",
      description = "Algorand: rounds in a bin of online_stake_ag10 (default: 10).")
  private @Nullable Integer bin;

  @Option(
      names = "--stake-ag10-days",
      paramLabel = "N",
      description = "Algorand: how long its rows are kept, 0 for good (default: 7).")
  private @Nullable Integer ag10Days;

  @Option(
      names = "--stake-ag1k-days",
      paramLabel = "N",
      description = "Algorand: the same for online_stake_ag1k (default: 70).")
  private @Nullable Integer ag1kDays;

  @Option(
      names = "--stake-ag100k-days",
      paramLabel = "N",
      description = "Algorand: the same for online_stake_ag100k (default: 0).")
  private @Nullable Integer ag100kDays;

  @Override
  public Set<Shared> takes() {
    return Set.of();
  }

  @Override
  public void checkUsage() {
    rules(null);
  }

  @Override
  public List<String> given() {
    return FamilyOptions.given(
        ImmutableMap.of(
            "--rpc-token",
            token != null,
            "--seed-*",
            Stream.of(seedFile, seedIndexer, seedToken).anyMatch(Objects::nonNull),
            "--stake-*",
            Stream.of(exitLag, snapshots, aggregates, bin, ag10Days, ag1kDays, ag100kDays)
                .anyMatch(Objects::nonNull)));
  }

  @Override
  public NetworkPlan plan(Request request) {
    StakeRules stake = rules(request.stored() == null ? null : request.stored().stake());
    return NetworkPlan.algorand(
        request.name(),
        settings(request),
        stake,
        request.range(),
        request.shards(),
        request.retention());
  }

  @Override
  public NodeProbe probe(Provider provider, Request request) {
    return new AlgorandProbe(provider, settings(request));
  }

  private AlgorandSettings settings(Request request) {
    Usage.check(
        seedFile == null || seedIndexer == null, "Pass --seed-file or --seed-indexer, not both");
    SeedOrigin seed = seedFile == null ? null : new SeedOrigin.File(seedFile);
    if (seedIndexer != null) {
      seed = new SeedOrigin.Indexer(new Provider(seedIndexer), seedToken);
    }
    return new AlgorandSettings(request.providers(), token, request.rpcRate(), seed);
  }

  @CanIgnoreReturnValue
  StakeRules rules(@Nullable StakeRules stored) {
    StakeRules base = requireNonNullElse(stored, StakeRules.DEFAULT);
    int lag = requireNonNullElse(exitLag, base.exitLag());
    Usage.check(lag == Voting.LAG || lag == Voting.LAG + 1, "--stake-exit-lag takes 320 or 321");
    if (stored != null && lag != stored.exitLag()) {
      throw new Failure(
          "This network was indexed with the exit lag %d, not %d".formatted(stored.exitLag(), lag),
          "Leave the setting out to resume, or choose another --data folder");
    }
    StakeSettings old = base.tables();
    int rounds = requireNonNullElse(bin, old.bin());
    Usage.check(
        rounds > 0 && Voting.FULL_LIST_ROUNDS % rounds == 0, "--stake-bin takes a divisor of 1000");
    return new StakeRules(
        lag,
        new StakeSettings(
            requireNonNullElse(snapshots, old.snapshots()),
            requireNonNullElse(aggregates, old.aggregates()),
            rounds,
            days(ag10Days, old.ag10Days()),
            days(ag1kDays, old.ag1kDays()),
            days(ag100kDays, old.ag100kDays())));
  }

  private static int days(@Nullable Integer given, int stored) {
    int days = requireNonNullElse(given, stored);
    Usage.check(
        days >= 0 && days <= MAX_DAYS, "Aggregates are kept for 0 (for good) to 20000 days");
    return days;
  }
}
