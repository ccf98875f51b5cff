package io.chaintally.app.cli;

import io.chaintally.app.Family;
import io.chaintally.app.NetworkPlan;
import io.chaintally.chains.Moment;
import io.chaintally.ingest.IndexRange;
import io.chaintally.ingest.NodeProbe;
import io.chaintally.ingest.hathor.HathorProbe;
import io.chaintally.ingest.hathor.HathorSettings;
import io.chaintally.ingest.rpc.Provider;
import java.util.List;
import java.util.Map;
import java.util.Set;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What only a Hathor network takes. */
final class HathorOptions implements FamilyOptions {
  @Option(
      names = "--reward-lock",
      paramLabel = "N",
      description = "Hathor: for how many blocks a reward is locked (default: as the node says).")
  private @Nullable Integer rewardLock;

  /** A node's socket shares its port with HTTP, so its URL names the node too. */
  static String overHttp(String url, Family asked) {
    return asked == Family.HATHOR || url.contains("/v1a/event_ws")
        ? url.replaceFirst("^ws(s?://)", "http$1")
        : url;
  }

  @Override
  public Set<Shared> takes() {
    return Set.of();
  }

  @Override
  public void checkUsage() {
    Usage.check(rewardLock == null || rewardLock >= 0, "--reward-lock cannot be negative");
  }

  @Override
  public List<String> given() {
    return FamilyOptions.given(Map.of("--reward-lock", rewardLock != null));
  }

  @Override
  public NetworkPlan plan(Request request) {
    IndexRange range = request.range();
    Usage.check(
        request.providers().size() == 1,
        "--chain hathor takes one --rpc: each node numbers its events in its own way");
    Usage.check(
        range.from() == null || range.from().equals(new Moment.Height(0)),
        "--chain hathor takes no --from: its balances are sums of the node's whole event queue");
    Usage.check(
        !(range.to() instanceof Moment.Time),
        "--chain hathor takes a step as --to, and no date: ask for a date with --at later");
    return NetworkPlan.hathor(
        request.name(),
        new HathorSettings(request.providers().get(0), request.rpcRate(), rewardLock),
        range,
        request.shards(),
        request.retention());
  }

  @Override
  public NodeProbe probe(Provider provider, Request request) {
    return new HathorProbe(provider, request.rpcRate());
  }
}
