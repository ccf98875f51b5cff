package io.chaintally.app.cli;

import io.chaintally.api.server.Access;
import io.chaintally.api.server.Clients;
import io.chaintally.api.server.Limits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** How much the API gives to whom. */
final class AccessOptions {
  private static final int MAX_COUNT = 1_000_000;
  private static final long DAY_SECONDS = Duration.ofDays(1).toSeconds();
  private static final String ORIGIN = "\\*|https?://(\\[[\\p{XDigit}:]+]|[\\w.-]+)(:\\d+)?";

  @Option(
      names = "--client-rate",
      paramLabel = "N",
      description = "Requests a second for each client (default: ${DEFAULT-VALUE}).")
  private int rate = Limits.PerClient.DEFAULT.rate();

  @Option(
      names = "--client-concurrency",
      paramLabel = "N",
      description =
          "Requests at once for each client, and as many streams of events (default: ${DEFAULT-VALUE}).")
  private int concurrency = Limits.PerClient.DEFAULT.concurrency();

  @Option(names = "--no-throttle", description = "Set no limits for single clients.")
  private boolean unthrottled;

  @Option(
      names = "--trusted-proxy",
      paramLabel = "ADDRESS",
      split = ",",
      description = "Believe its X-Forwarded-For. A range such as 10.0.0.0/8 will do. Repeats.")
  private List<String> proxies = new ArrayList<>();

  @Option(
      names = "--cors-origin",
      paramLabel = "ORIGIN",
      split = ",",
      description = "Let this site's pages read the API, or with * any. Repeats. Default: none.")
  private List<String> origins = new ArrayList<>();

  @Option(
      names = "--cache-seconds",
      paramLabel = "SECONDS",
      description =
          "How long browsers and proxies may reuse an answer without asking (default: ${DEFAULT-VALUE}).")
  private long maxAge = Access.DEFAULT.maxAge().toSeconds();

  @Option(
      names = "--max-queries",
      paramLabel = "N",
      description = "Queries that requests run in ClickHouse at once (default: ${DEFAULT-VALUE}).")
  private int queries = Limits.DEFAULT.queries();

  @Option(
      names = "--request-timeout",
      paramLabel = "SECONDS",
      description = "Cancel a request that takes longer (default: ${DEFAULT-VALUE}).")
  private long time = Limits.DEFAULT.time().toSeconds();

  @Option(
      names = "--max-exports",
      paramLabel = "N",
      description = "Exports and snapshots at once (default: ${DEFAULT-VALUE}).")
  private int exports = Limits.DEFAULT.exports();

  @Option(
      names = "--export-timeout",
      paramLabel = "SECONDS",
      description = "Cut off one that takes longer (default: ${DEFAULT-VALUE}).")
  private long exportTime = Limits.DEFAULT.exportTime().toSeconds();

  @Option(
      names = "--export-contract-checks",
      paramLabel = "N",
      description =
          "Mark the contracts among this many of an export's holders (default: ${DEFAULT-VALUE}).")
  private int contractChecks = Limits.DEFAULT.contractChecks();

  @Option(
      names = "--max-listeners",
      paramLabel = "N",
      description = "Streams of events at once (default: ${DEFAULT-VALUE}).")
  private int listeners = Limits.DEFAULT.listeners();

  void checkUsage() {
    checkRange("--client-rate", rate, 1, MAX_COUNT);
    checkRange("--client-concurrency", concurrency, 1, MAX_COUNT);
    checkRange("--cache-seconds", maxAge, 0, DAY_SECONDS);
    checkRange("--max-queries", queries, 1, Limits.MAX_QUERIES);
    checkRange("--request-timeout", time, 1, Limits.MAX_TIME.toSeconds());
    checkRange("--max-exports", exports, 1, Limits.MAX_EXPORTS);
    checkRange("--export-timeout", exportTime, 1, DAY_SECONDS);
    checkRange("--export-contract-checks", contractChecks, 0, Integer.MAX_VALUE);
    checkRange("--max-listeners", listeners, 1, MAX_COUNT);
    Usage.check(
        origins.stream().allMatch(origin -> origin.matches(ORIGIN)),
        "--cors-origin takes * or an origin such as https://example.org, with no path or final slash");
    Usage.check(
        proxies.stream().allMatch(Clients::isRange),
        "--trusted-proxy takes an address such as 127.0.0.1 or a range such as 10.0.0.0/8");
  }

  Access access() {
    return new Access(
        new Limits(
            unthrottled ? null : new Limits.PerClient(rate, concurrency),
            queries,
            Duration.ofSeconds(time),
            exports,
            Duration.ofSeconds(exportTime),
            listeners,
            contractChecks),
        proxies,
        origins,
        Duration.ofSeconds(maxAge));
  }

  private static void checkRange(String option, long value, long min, long max) {
    Usage.check(
        value >= min && value <= max, "%s must be from %d to %d".formatted(option, min, max));
  }
}
