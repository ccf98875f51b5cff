package io.chaintally.ingest.hathor;

import com.google.common.base.Stopwatch;
import io.chaintally.chains.hathor.HathorFormat;
import io.chaintally.ingest.Finding;
import io.chaintally.ingest.NodeProbe;
import io.chaintally.ingest.rpc.Provider;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells whether a node has an event queue, and the index that names tokens and serves verify. */
public final class HathorProbe implements NodeProbe {
  /** Measured on two cores, for a queue with one event to a vertex. */
  private static final int EVENTS_PER_SECOND = 5_000;

  private final NodeClient node;
  private long events;

  public HathorProbe(Provider provider, @Nullable Integer callsPerSecond) {
    node = new NodeClient(provider, callsPerSecond);
  }

  @Override
  public Contact contact() {
    Stopwatch clock = Stopwatch.createStarted();
    NodeClient.Greeting greeting = HathorSource.greet(node);
    events = greeting.latestEvent() + 1;
    return new Contact(
        greeting.identity().toSettings(),
        "An event queue of Hathor's " + StreamIdentity.shown(greeting.identity().network()),
        greeting.latestEvent(),
        clock.elapsed(),
        true);
  }

  @Override
  public String headUnit() {
    return "event";
  }

  @Override
  public List<Finding> abilities(long start, long next) {
    String subject = "wallet index";
    return List.of(
        node.get("thin_wallet/token", Map.of("id", HathorFormat.HTR_UID)).isPresent()
            ? Finding.ok(subject, "It describes old tokens, and verify can ask for balances.")
            : Finding.warn(
                subject,
                "The node has none, so verify cannot work, and tokens from before its event queue began lack their version, or their name if a contract made them. Start it with --wallet-index."));
  }

  @Override
  public String backfill() {
    return String.format(
        Locale.ROOT,
        "The whole queue has %,d events, which take about %d s at %,d a second, if the node sends that fast.",
        events,
        events / EVENTS_PER_SECOND + 1,
        EVENTS_PER_SECOND);
  }

  @Override
  public void close() {
    node.close();
  }
}
