package io.chaintally.api;

import com.clickhouse.client.api.ClickHouseException;
import com.clickhouse.client.api.Client;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.CharMatcher;
import com.google.common.base.Stopwatch;
import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import io.javalin.Javalin;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP API. A route checks its parameters, queries at one commit and renders the rows. */
public final class ApiServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ApiServer.class);
  private static final String PREFIX = "/api/v1/{network}";

  /** How long a commit is taken for the newest, which is what lets repeated answers be cached. */
  private static final Duration COMMIT_REFRESH = Duration.ofMillis(20);

  private static final Duration NETWORKS_REFRESH = Duration.ofSeconds(2);

  private interface Route {
    Envelope answer(Reading reading, Parameters request);
  }

  private record Served(Network network, Database database, Supplier<Commit> commit) {}

  private record Asked(long epoch, long position, String path, @Nullable String query) {}

  private final Supplier<Map<String, Served>> networks;
  private final Duration versionLifetime;
  private final Client clickHouse;
  private final Javalin javalin;
  private final Cache<Asked, byte[]> answers =
      Caffeine.newBuilder()
          .maximumWeight(32 << 20)
          .<Asked, byte[]>weigher((asked, body) -> body.length + 2 * asked.toString().length())
          .expireAfterWrite(Duration.ofSeconds(10))
          .build();

  /**
   * Sets up the routes, without listening yet.
   *
   * @param clickHouse closed with the server
   * @param served asked again every few seconds
   * @param versionGrace how long the sink keeps a replaced version of current state
   */
  public ApiServer(Client clickHouse, Supplier<List<Network>> served, Duration versionGrace) {
    this.clickHouse = clickHouse;
    // Half for a cursor to outlive its commit, and half for the answer to be read.
    versionLifetime = versionGrace.dividedBy(2);
    networks = Suppliers.memoizeWithExpiration(() -> serve(served.get()), NETWORKS_REFRESH);
    javalin =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.showOldJavalinVersionWarning = false;
              config.http.prefer405over404 = true;
              addRoutes(config.routes);
              addProblems(config.routes);
            });
  }

  /** Returns the port. */
  public int start(String host, int port) {
    return javalin.start(host, port).port();
  }

  @Override
  public void close() {
    javalin.stop();
    clickHouse.close();
  }

  private Map<String, Served> serve(List<Network> listed) {
    Map<String, Served> byName = new TreeMap<>();
    for (Network network : listed) {
      Database database = new Database(clickHouse, network.name());
      Supplier<Commit> commit =
          Suppliers.memoizeWithExpiration(() -> Commit.newest(database), COMMIT_REFRESH);
      byName.put(network.name(), new Served(network, database, commit));
    }
    return byName;
  }

  private void addRoutes(RoutesConfig routes) {
    routes.before(context -> context.header("X-Content-Type-Options", "nosniff"));
    routes.get("/", context -> context.redirect("/api/v1/networks"));
    routes.get("/api/v1/networks", this::listNetworks);
    add(routes, "/status", Status::get);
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
          Asked asked =
              new Asked(
                  reading.commit().epoch(),
                  reading.commit().position(),
                  context.path(),
                  context.queryString());
          byte[] body = answers.getIfPresent(asked);
          if (body == null) {
            Parameters request =
                new Parameters(context, reading.network().format(), List.of(parameters));
            body = Json.bytes(route.answer(reading, request));
            if (age.elapsed().compareTo(versionLifetime) > 0) {
              throw Problem.unavailable("The answer took too long to be sure of. Try again.");
            }
            answers.put(asked, body);
          }
          context.contentType("application/json").result(body);
        });
  }

  private Reading read(Context context) {
    Served served = networks.get().get(context.pathParam("network"));
    if (served == null) {
      throw Problem.notFound(
          "There is no such network. Served here: %s."
              .formatted(String.join(", ", networks.get().keySet())));
    }
    return new Reading(served.network(), served.database(), served.commit().get(), versionLifetime);
  }

  private void listNetworks(Context context) {
    record Listed(String name, String chain, @Nullable Long indexedHeight) {}
    List<Listed> listed =
        networks.get().values().stream()
            .map(
                each ->
                    new Listed(
                        each.network().name(),
                        each.network().format().name(),
                        each.commit().get().indexedHeight()))
            .toList();
    context.contentType("application/json").result(Json.bytes(Map.of("data", listed)));
  }

  private static void addProblems(RoutesConfig routes) {
    routes.exception(Problem.class, Problem::writeTo);
    routes.exception(
        HttpResponseException.class,
        (error, context) ->
            new Problem(HttpStatus.forStatus(error.getStatus()), String.valueOf(error.getMessage()))
                .writeTo(context));
    routes.exception(
        Exception.class,
        (error, context) -> {
          String path = CharMatcher.javaIsoControl().removeFrom(context.path());
          LOG.warn("{} failed: {}", path, Throwables.getRootCause(error).getMessage(), error);
          Problem problem =
              error instanceof ClickHouseException
                  ? Problem.unavailable("The database did not answer in time. Try again.")
                  : new Problem(
                      HttpStatus.INTERNAL_SERVER_ERROR, "The server's log has the cause.");
          problem.writeTo(context);
        });
  }
}
