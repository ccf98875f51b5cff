package io.chaintally.api;

import static io.chaintally.api.Feature.CORE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import io.javalin.http.Context;
import java.util.List;

/** What every listening process has, and never throttles: liveness, readiness and metrics. */
public final class MonitoringRoutes {
  record Health(String status) {}

  private MonitoringRoutes() {}

  public static List<Route> all(Host host, WebServer.Readiness readiness) {
    return List.of(
        Route.outside(CORE, "/health/live", "Whether the process runs")
            .gives(Route.JSON, Health.class)
            .probe(context -> Json.send(context, new Health("live"))),
        Route.outside(CORE, "/health/ready", "Whether it is up to date. If not, 503 says why")
            .takes(Parameter.text("network", "Only this network. Default: all."))
            .gives(Route.JSON, Health.class)
            .probe(context -> ready(host, readiness, context)),
        Route.outside(CORE, "/metrics", "Metrics, for Prometheus")
            .gives("text/plain")
            .probe(
                context ->
                    context
                        .contentType("text/plain; version=0.0.4; charset=utf-8")
                        .result(host.metrics().scrape().getBytes(UTF_8))));
  }

  private static void ready(Host host, WebServer.Readiness readiness, Context context) {
    Parameters.refuseOthers(context, List.of("network"));
    String waiting = host.waiting().get();
    List<Problem.Cause> causes =
        waiting != null
            ? List.of(new Problem.Cause(null, waiting))
            : readiness.causes(Strings.emptyToNull(context.queryParam("network")));
    if (!causes.isEmpty()) {
      throw Problem.notReady(causes);
    }
    Json.send(context, new Health("ready"));
  }
}
