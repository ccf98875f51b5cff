package io.chaintally.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.clickhouse.client.api.ClickHouseException;
import com.clickhouse.client.api.Client;
import com.google.common.collect.Maps;
import io.javalin.http.Context;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The networks that the API answers for, as they stand now. */
public final class Networks {
  private static final Duration NETWORKS_REFRESH = Duration.ofSeconds(2);

  record Listed(String name, String chain, @Nullable Long indexedHeight) {}

  record Listing(List<Listed> data) {}

  private record Served(Network network, NetworkView view) {}

  private record Coin(Commit commit, @Nullable TokenInfo info) {}

  private final Sampled<Map<String, Served>> networks;
  private final Map<String, NetworkView> views = new ConcurrentHashMap<>();
  private final Map<String, Coin> coins = new ConcurrentHashMap<>();
  private final Host host;
  private final Client clickHouse;

  /**
   * Reads nothing yet.
   *
   * @param served asked again every few seconds
   */
  public Networks(Client clickHouse, Supplier<List<Network>> served, Host host) {
    this.clickHouse = clickHouse;
    this.host = host;
    networks = new Sampled<>(() -> serve(served.get()), NETWORKS_REFRESH);
    host.metrics().collect(this::collect);
  }

  /** In the order of their names. */
  public List<Network> all() {
    requireStarted();
    return networks.await().values().stream().map(Served::network).toList();
  }

  /** The newest state of the network that the request's path names. */
  public Reading read(Context context) {
    return read(context.pathParam("network"), context);
  }

  /** The newest state of a network, under which the request is then counted. */
  public Reading read(String name, Context context) {
    Reading reading = read(name);
    HttpMetrics.label(context, reading.network());
    return reading;
  }

  public Reading read(String name) {
    requireStarted();
    Served served = Problem.networkIn(networks.await(), name);
    return reading(served, served.view().commit());
  }

  private Map<String, Served> serve(List<Network> listed) {
    Map<String, Served> byName = new TreeMap<>();
    for (Network network : listed) {
      NetworkView view =
          views.computeIfAbsent(
              network.name(), name -> new NetworkView(new Database(clickHouse, name), host));
      byName.put(network.name(), new Served(network, view));
    }
    return byName;
  }

  /** A process that indexes answers only for its own networks, and one that does not for all. */
  private Map<String, Served> answeredFor(Map<String, Served> served) {
    return host.reports().isEmpty() ? served : Maps.filterKeys(served, host.reports()::containsKey);
  }

  public List<Problem.Cause> whyNotReady(@Nullable String network) {
    Sampled.Outcome<Map<String, Served>> listing = networks.outcome();
    Map<String, Served> served = listing.current();
    if (served == null || served.isEmpty()) {
      Throwable error = listing.error();
      String why = error == null ? "No network is set up yet." : Condition.describe(error);
      return List.of(new Problem.Cause(null, why));
    }
    return WebServer.causesIn(
        network == null ? answeredFor(served).keySet() : Set.of(network),
        name -> Problem.networkIn(served, name).view().condition().problems());
  }

  private void collect(Metrics.Values values) {
    Map<String, Served> served =
        host.waiting().get() == null ? values.read(networks).value() : null;
    answeredFor(requireNonNullElse(served, Map.of()))
        .forEach((name, each) -> each.view().collect(values.with("network", name)));
  }

  void status(Context context) {
    Status status = statusOf(context);
    Parameters.refuseOthers(context, List.of());
    Json.send(context, new Envelope(status, status.indexedHeight()));
  }

  /** It answers from what was read last while ClickHouse is down, so that it can say so. */
  public Status statusOf(Context context) {
    requireStarted();
    Sampled.Outcome<Map<String, Served>> listing = networks.outcome();
    if (listing.value() == null) {
      throw Problem.unavailable(Condition.describe(requireNonNull(listing.error())));
    }
    Served served = find(context, listing.value());
    Condition condition = served.view().condition();
    return Status.of(served.network(), condition, coin(served, condition.commit()));
  }

  private @Nullable TokenInfo coin(Served served, @Nullable Commit commit) {
    if (commit == null) {
      return null;
    }
    Coin coin = coins.get(served.network().name());
    if (coin == null || !coin.commit().equals(commit)) {
      try {
        String id = served.network().format().coin();
        coin = new Coin(commit, Tokens.find(reading(served, commit), List.of(id)).get(id));
        coins.put(served.network().name(), coin);
      } catch (ClickHouseException down) {
        // The condition tells of that, and the coin stays as it was last read.
      }
    }
    return coin == null ? null : coin.info();
  }

  private Reading reading(Served served, Commit commit) {
    return new Reading(served.network(), served.view().database(), commit);
  }

  private static Served find(Context context, Map<String, Served> all) {
    Served served = Problem.networkIn(all, context.pathParam("network"));
    HttpMetrics.label(context, served.network());
    return served;
  }

  /** For a route that belongs to no network. */
  public void requireStarted() {
    String waiting = host.waiting().get();
    if (waiting != null) {
      throw Problem.unavailable(waiting);
    }
  }

  void list(Context context) {
    requireStarted();
    List<Listed> listed =
        networks.await().values().stream()
            .map(
                each ->
                    new Listed(
                        each.network().name(),
                        each.network().format().name(),
                        each.view().commit().indexedHeight()))
            .toList();
    Json.send(context, new Listing(listed));
  }
}
