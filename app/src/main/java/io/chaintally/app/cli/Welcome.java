package io.chaintally.app.cli;

import io.chaintally.app.Endpoints;
import java.io.PrintWriter;
import java.nio.file.Path;

/** Tells a user where to look once everything is up. */
final class Welcome {
  private Welcome() {}

  static void print(PrintWriter out, Endpoints endpoints, Path data, String network, String token) {
    String folder =
        data.toString().matches("[\\w./-]+") ? data.toString() : quoted(data.toString());
    String api = endpoints.api() + "/api/v1/" + network;
    out.printf("%nChaintally is up. Ctrl-C stops it.%n%n");
    out.printf("  Rich list   ./chaintally holders %s --data %s%n", token, folder);
    out.printf("              %s/tokens/%s/holders%n", api, token);
    out.printf("  Tokens      ./chaintally tokens --data %s%n", folder);
    out.printf("              %s/tokens%n", api);
    out.printf("  Status      %s/status%n", api);
    out.printf("  SQL         ./chaintally sql --data %s 'SHOW TABLES'%n", folder);
    out.printf(
        "              ClickHouse at %s (native port %d), login in %s%n",
        endpoints.clickhouse().url(),
        endpoints.clickhouse().nativePort(),
        data.resolve("endpoints.json"));
    out.printf(
        "  Kafka       %s, topics chaintally.%s.*, schema registry %s%n%n",
        endpoints.kafka(), network, endpoints.schemaRegistry());
    out.flush();
  }

  private static String quoted(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }
}
