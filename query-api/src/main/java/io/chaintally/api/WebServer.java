package io.chaintally.api;

import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jetty.JettyServerThreadPoolMetrics;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Listens, times the requests, and answers each error with a problem document. */
public final class WebServer implements AutoCloseable {
  /** Why a process is not ready. */
  public interface Readiness {
    /**
     * Empty if it is ready.
     *
     * @param network null for all that the process answers for
     */
    List<Problem.Cause> causes(@Nullable String network);
  }

  private final List<String> registered = new ArrayList<>();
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
    Readiness readiness =
        network ->
            causesIn(
                network == null ? host.reports().keySet() : Set.of(network),
                name -> Problem.networkIn(host.reports(), name).get().problems());
    return new WebServer(
        host,
        config ->
            MonitoringRoutes.all(host, readiness)
                .forEach(route -> add(route, ((Route.Probe) route.action()).handler(), config)));
  }

  public WebServer(Host host, Consumer<JavalinConfig> routes) {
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
              config.jetty.modifyServer(server -> server.setErrorHandler(new JettyProblems()));
              config.jetty.modifyHttpConfiguration(
                  http -> http.setRequestHeaderSize(JettyProblems.MAX_HEAD_BYTES));
              config.events.handlerAdded(
                  added -> {
                    if (added.getHttpMethod().isHttpMethod()) {
                      registered.add(added.getHttpMethod().name() + " " + added.getPath());
                    }
                  });
              config.routes.before(context -> context.header("X-Content-Type-Options", "nosniff"));
              routes.accept(config);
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

  /** With HEAD too, unless the answer is a stream: Javalin's own would always be 200. */
  public static void add(Route route, Handler handler, JavalinConfig config) {
    route.methods().forEach(method -> config.routes.addHttpHandler(method, route.path(), handler));
    if (route.methods().contains(HandlerType.GET)
        && !(route.action() instanceof Route.Download || route.action() instanceof Route.Events)) {
      config.routes.head(route.path(), handler);
    }
  }

  /** As Javalin has them, such as "GET /metrics". */
  public List<String> registered() {
    return List.copyOf(registered);
  }

  private static void addProblems(RoutesConfig routes) {
    routes.exception(Problem.class, Problem::writeTo);
    routes.exception(
        HttpResponseException.class,
        (error, context) ->
            new Problem(HttpStatus.forStatus(error.getStatus()), String.valueOf(error.getMessage()))
                .writeTo(context));
    routes.exception(
        Exception.class, (error, context) -> Problem.from(error, context).writeTo(context));
  }
}
