package io.chaintally.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.clickhouse.client.api.ClickHouseException;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.config.RoutesConfig;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jetty.JettyServerThreadPoolMetrics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What every listening process has: liveness, readiness, metrics, and problem documents. */
public final class WebServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);

  /** Why a process is not ready. */
  public interface Readiness {
    /**
     * Empty if it is ready.
     *
     * @param network null for all that the process answers for
     */
    List<Problem.Cause> causes(@Nullable String network);
  }

  private final Javalin javalin;

  /** For a process that runs stages and no API. It is ready while those run. */
  public static WebServer ofStages(Host host) {
    host.metrics()
        .collect(
            values ->
                host.reports()
                    .forEach(
                        (name, report) ->
                            ReportMetrics.collect(report.get(), values.with("network", name))));
    return new WebServer(
        host,
        network ->
            causesIn(
                network == null ? host.reports().keySet() : Set.of(network),
                name -> Problem.networkIn(host.reports(), name).get().problems()),
        routes -> {});
  }

  public WebServer(Host host, Readiness readiness, Consumer<JavalinConfig> moreRoutes) {
    javalin =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.showOldJavalinVersionWarning = false;
              config.http.prefer405over404 = true;
              config.requestLogger.http(new HttpMetrics(host.metrics().registry()));
              config.jetty.modifyServer(
                  server ->
                      new JettyServerThreadPoolMetrics(server.getThreadPool(), Tags.empty())
                          .bindTo(host.metrics().registry()));
              addRoutes(config.routes, host, readiness);
              moreRoutes.accept(config);
              addProblems(config.routes);
            });
  }

  static List<Problem.Cause> causesIn(
      Set<String> networks, Function<String, List<String>> problems) {
    return networks.stream()
        .flatMap(name -> problems.apply(name).stream().map(text -> new Problem.Cause(name, text)))
        .toList();
  }

  /** Returns the port. */
  public int start(String host, int port) {
    return javalin.start(host, port).port();
  }

  @Override
  public void close() {
    javalin.stop();
  }

  private static void addRoutes(RoutesConfig routes, Host host, Readiness readiness) {
    routes.before(context -> context.header("X-Content-Type-Options", "nosniff"));
    routes.get("/health/live", context -> Json.send(context, Map.of("status", "live")));
    routes.get(
        "/health/ready",
        context -> {
          Parameters.refuseOthers(context, List.of("network"));
          String waiting = host.waiting().get();
          List<Problem.Cause> causes =
              waiting != null
                  ? List.of(new Problem.Cause(null, waiting))
                  : readiness.causes(Strings.emptyToNull(context.queryParam("network")));
          if (!causes.isEmpty()) {
            throw Problem.notReady(causes);
          }
          Json.send(context, Map.of("status", "ready"));
        });
    routes.get(
        "/metrics",
        context ->
            context
                .contentType("text/plain; version=0.0.4; charset=utf-8")
                .result(host.metrics().scrape().getBytes(UTF_8)));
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
