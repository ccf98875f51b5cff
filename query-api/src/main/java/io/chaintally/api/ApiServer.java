package io.chaintally.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.clickhouse.client.api.ClickHouseException;
import com.clickhouse.client.api.Client;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import io.chaintally.chains.ChainFormat;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The HTTP API. A route checks its parameters, queries at one commit and renders the rows. */
public final class ApiServer implements AutoCloseable {
  private static final String PREFIX = "/api/v1/{network}";

  private static final Duration NETWORKS_REFRESH = Duration.ofSeconds(2);

  private interface Route {
    Envelope answer(Reading reading, Parameters request);
  }

  private record Served(Network network, NetworkView view) {}

  private record Coin(Commit commit, @Nullable TokenInfo info) {}

  private final Sampled<Map<String, Served>> networks;
  private final Map<String, NetworkView> views = new ConcurrentHashMap<>();
  private final Map<String, Coin> coins = new ConcurrentHashMap<>();
  private final Host host;
  private final Duration versionLifetime;
  private final Client clickHouse;
  private final WebServer server;
  private final AnswerCache answers = new AnswerCache();

  /**
   * Sets up the routes, without listening yet.
   *
   * @param clickHouse closed with the server
   * @param served asked again every few seconds
   * @param versionGrace how long the sink keeps a replaced version of current state
   */
  public ApiServer(
      Client clickHouse, Supplier<List<Network>> served, Duration versionGrace, Host host) {
    this.clickHouse = clickHouse;
    this.host = host;
    // The other half allows for a commit that was old when the answer began.
    versionLifetime = versionGrace.dividedBy(2);
    networks = new Sampled<>(() -> serve(served.get()), NETWORKS_REFRESH);
    server = new WebServer(host, this::whyNotReady, this::addRoutes);
    host.metrics().collect(this::collect);
  }

  /** Returns the port. */
  public int start(String address, int port) {
    return server.start(address, port);
  }

  @Override
  public void close() {
    server.close();
    clickHouse.close();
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

  private List<Problem.Cause> whyNotReady(@Nullable String network) {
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

  private void addRoutes(RoutesConfig routes) {
    routes.get("/", context -> context.redirect("/api/v1/networks"));
    routes.get("/api/v1/networks", this::listNetworks);
    routes.get(PREFIX + "/status", this::status);
    add(routes, "/blocks/{height}", Blocks::get);
    add(routes, "/tokens", Tokens::list, "search", "limit", "cursor");
    add(routes, "/tokens/{token}", Tokens::get, "at");
    add(routes, "/tokens/{token}/holders", Holders::list, "sort", "from", "at", "limit", "cursor");
    add(routes, "/addresses/{address}/balances", Balances::list, "at", "token", "limit", "cursor");
    add(routes, "/addresses/{address}/changes", Changes::list, "token", "limit", "cursor");
    add(routes, "/stake", Stake::totals, "round");
    add(routes, "/stake/accounts", Stake::accounts, "round", "limit", "cursor");
    add(routes, "/stake/accounts/{address}", Stake::account, "round");
    add(routes, "/stake/accounts/{address}/history", Stake::history, "round", "limit", "cursor");
    add(routes, "/stake/expiring", Participation::expiring, "within", "limit", "cursor");
    add(routes, "/stake/proposers", Participation::proposers, "first", "last", "limit", "cursor");
    add(routes, "/stake/export", Participation::export, "at");
    routes.get(
        PREFIX + "/snapshot",
        context -> {
          Reading reading = read(context);
          new Parameters(context, reading.network().format(), List.of());
          Snapshot.write(reading, context);
        });
  }

  private void add(RoutesConfig routes, String path, Route route, String... parameters) {
    routes.get(
        PREFIX + path,
        context -> {
          Stopwatch age = Stopwatch.createStarted();
          Reading reading = read(context);
          answers.send(
              context,
              reading.commit(),
              () -> {
                Parameters request =
                    new Parameters(context, reading.network().format(), List.of(parameters));
                byte[] body = Json.bytes(route.answer(reading, request));
                if (age.elapsed().compareTo(versionLifetime) > 0) {
                  throw Problem.unavailable("The answer took too long to be sure of. Try again.");
                }
                return body;
              });
        });
  }

  /** It answers from what was read last while ClickHouse is down, so that it can say so. */
  private void status(Context context) {
    requireStarted();
    Sampled.Outcome<Map<String, Served>> listing = networks.outcome();
    if (listing.value() == null) {
      throw Problem.unavailable(Condition.describe(requireNonNull(listing.error())));
    }
    Served served = find(context, listing.value());
    Parameters.refuseOthers(context, List.of());
    Condition condition = served.view().condition();
    Json.send(context, Status.of(served.network(), condition, coin(served, condition.commit())));
  }

  private @Nullable TokenInfo coin(Served served, @Nullable Commit commit) {
    if (commit == null) {
      return null;
    }
    Coin coin = coins.get(served.network().name());
    if (coin == null || !coin.commit().equals(commit)) {
      try {
        Map<String, TokenInfo> found =
            Tokens.find(reading(served, commit), List.of(ChainFormat.NATIVE));
        coin = new Coin(commit, found.get(ChainFormat.NATIVE));
        coins.put(served.network().name(), coin);
      } catch (ClickHouseException down) {
        // The condition tells of that, and the coin stays as it was last read.
      }
    }
    return coin == null ? null : coin.info();
  }

  private Reading read(Context context) {
    requireStarted();
    Served served = find(context, networks.await());
    return reading(served, served.view().commit());
  }

  private Reading reading(Served served, Commit commit) {
    return new Reading(served.network(), served.view().database(), commit);
  }

  private static Served find(Context context, Map<String, Served> all) {
    Served served = Problem.networkIn(all, context.pathParam("network"));
    HttpMetrics.label(context, served.network());
    return served;
  }

  private void requireStarted() {
    String waiting = host.waiting().get();
    if (waiting != null) {
      throw Problem.unavailable(waiting);
    }
  }

  private void listNetworks(Context context) {
    record Listed(String name, String chain, @Nullable Long indexedHeight) {}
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
    Json.send(context, Map.of("data", listed));
  }
}
