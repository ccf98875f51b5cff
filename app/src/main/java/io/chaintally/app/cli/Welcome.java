package io.chaintally.app.cli;

import io.chaintally.app.Endpoints;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.embedded.ClickHouseLogin;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;

/** Tells a user where to look once everything is up. */
record Welcome(PrintWriter out, Endpoints endpoints, Path data, boolean hasPages) {
  /** As the user called it, which the launcher passes on. */
  private static final String PROGRAM =
      quoted(System.getProperty("chaintally.program", "chaintally"));

  void print(List<NetworkPlan> plans, String token, List<Path> programmes) {
    out.printf("%nChaintally is up. Ctrl-C stops it.%n");
    for (NetworkPlan plan : plans) {
      String api = endpoints.api() + "/api/v1/" + plan.name();
      String where =
          " --data "
              + quoted(data.toString())
              + (plans.size() > 1 ? " --network " + plan.name() : "");
      out.printf("%n%s%n", plan.name());
      if (hasPages) {
        line("Web pages", endpoints.api() + "/" + plan.name());
      }
      if (plan.stake() != null) {
        line("Stake", PROGRAM + " stake" + where);
        line("", api + "/stake/accounts");
      }
      line("Tokens", PROGRAM + " tokens" + where);
      line("Rich list", PROGRAM + " holders " + token + where);
      line("", api + "/tokens/" + token + "/holders");
      line("Status", api + "/status");
    }
    if (!programmes.isEmpty()) {
      String folder = " --data " + quoted(data.toString());
      out.printf("%nPoints%n");
      if (hasPages) {
        line("Web pages", endpoints.api() + "/" + plans.get(0).name() + "/points");
      }
      line("Batches", PROGRAM + " points status" + folder);
      line("Export", PROGRAM + " points export " + quoted(programmes.get(0).toString()) + folder);
    }
    ClickHouseLogin clickHouse = endpoints.clickhouse();
    out.printf("%nSQL and topics%n");
    line(
        "ClickHouse",
        clickHouse.url()
            + (clickHouse.nativePort() == 0 ? "" : ", native port " + clickHouse.nativePort()));
    line("", "the login is in " + data.resolve("endpoints.json"));
    line("Kafka", endpoints.kafka() + ", schema registry " + endpoints.schemaRegistry());
    if (endpoints.consumer() != null) {
      line("", "their read-only login is \"consumer\" in the same file");
      out.printf("%nOther hosts can connect. Nothing is encrypted, and the API has no login.%n");
    }
    out.println();
    out.flush();
  }

  private void line(String label, String text) {
    out.printf("  %-12s%s%n", label, text);
  }

  static String quoted(String text) {
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
