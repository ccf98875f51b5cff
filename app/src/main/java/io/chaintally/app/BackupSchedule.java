package io.chaintally.app;

import com.clickhouse.client.api.Client;
import io.chaintally.api.Metrics;
import io.chaintally.app.embedded.ClickHouseLogin;
import io.chaintally.schemas.LoopService;
import io.chaintally.sink.Store;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Backs each network up once a day, also late if the process was down, and keeps the newest. */
public final class BackupSchedule extends LoopService {
  private static final Logger LOG = LoggerFactory.getLogger(BackupSchedule.class);
  private static final Duration CHECK = Duration.ofSeconds(5);
  private static final Duration AFTER_ERROR = Duration.ofMinutes(10);

  /**
   * Where and when.
   *
   * @param time in UTC
   * @param keep how many of each network's backups stay
   */
  public record Settings(Path folder, LocalTime time, int keep) {}

  /**
   * @param newest when the newest backup in the folder was written
   */
  private record Standing(@Nullable Instant newest, boolean failed) {}

  private final Map<String, Standing> standings = new ConcurrentHashMap<>();
  private final ClickHouseLogin login;
  private final Settings settings;
  private final List<String> networks;
  private final @Nullable Path schemas;
  private final Clock clock;

  BackupSchedule(
      ClickHouseLogin login,
      Settings settings,
      List<String> networks,
      @Nullable Path schemas,
      Clock clock) {
    this.login = login;
    this.settings = settings;
    this.networks = networks;
    this.schemas = schemas;
    this.clock = clock;
  }

  @Override
  protected String serviceName() {
    return "The daily backup";
  }

  @Override
  protected void loop() throws InterruptedException {
    while (isRunning()) {
      setProblem(takeWhatIsDue());
      Thread.sleep((problem() == null ? CHECK : AFTER_ERROR).toMillis());
    }
  }

  /** Returns what went wrong, if anything did. */
  @Nullable String takeWhatIsDue() {
    LocalDate day =
        LocalDate.ofInstant(
            clock.instant().minusNanos(settings.time().toNanoOfDay()), ZoneOffset.UTC);
    String problem = null;
    for (String network : networks) {
      Path file = settings.folder().resolve("%s.%s.zip".formatted(network, day));
      try {
        if (!Files.exists(file) && take(network, file)) {
          prune(network);
        }
        standings.put(network, new Standing(newest(network), false));
      } catch (IOException | RuntimeException e) {
        problem = "The daily backup of %s failed: %s".formatted(network, Trouble.explain(e));
        standings.put(network, new Standing(newest(network), true));
      }
    }
    return problem;
  }

  void collect(Metrics.Values values) {
    standings.forEach(
        (name, standing) -> {
          Metrics.Values network = values.with("network", name);
          network.gauge(
              "backup.timestamp.seconds",
              standing.newest() == null ? null : standing.newest().getEpochSecond(),
              "When the newest daily backup was written");
          network.flag("backup.failed", standing.failed(), "1 if the last try at one failed");
        });
  }

  private boolean take(String network, Path file) throws IOException {
    try (Client clickHouse = login.connect()) {
      if (new Catalog(clickHouse).find(network) == null
          || new Store(clickHouse, network).cut(Long.MAX_VALUE) == null) {
        return false;
      }
      BackupFile.write(file, clickHouse, List.of(network), schemas)
          .forEach(
              (name, saved) ->
                  LOG.info("{}: backed up to block {} in {}.", name, saved.cut().height(), file));
      return true;
    }
  }

  /** Only after a new one is whole. */
  private void prune(String network) throws IOException {
    int kept = 0;
    for (File file : filesOf(network)) {
      if (isPart(file) || ++kept > settings.keep()) {
        Files.delete(file.toPath());
      }
    }
  }

  private @Nullable Instant newest(String network) {
    return filesOf(network).stream()
        .filter(file -> !isPart(file))
        .findFirst()
        .map(file -> Instant.ofEpochMilli(file.lastModified()))
        .orElse(null);
  }

  /** Only those that this class named, the newest first. */
  private List<File> filesOf(String network) {
    Pattern own =
        Pattern.compile(Pattern.quote(network) + "\\.\\d{4}-\\d\\d-\\d\\d\\.zip(\\.part)?");
    File[] files =
        settings.folder().toFile().listFiles((folder, name) -> own.matcher(name).matches());
    return files == null ? List.of() : Stream.of(files).sorted(Comparator.reverseOrder()).toList();
  }

  private static boolean isPart(File file) {
    return file.getName().endsWith(".part");
  }
}
