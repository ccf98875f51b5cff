package io.chaintally.app.cli;

import com.google.common.base.Strings;
import io.chaintally.app.BackupSchedule;
import java.nio.file.Path;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the sink does besides storing blocks. */
final class UpkeepOptions {
  @Option(
      names = "--backup-dir",
      paramLabel = "DIR",
      description = "Back each network up there once a day. Default: no backups.")
  private @Nullable Path folder;

  @Option(
      names = "--backup-time",
      paramLabel = "HH:MM",
      description = "In UTC (default: ${DEFAULT-VALUE}).")
  private String time = "03:00";

  @Option(
      names = "--backup-keep",
      paramLabel = "N",
      description = "How many of a network's daily backups stay (default: ${DEFAULT-VALUE}).")
  private int keep = 7;

  @Option(
      names = "--disk-reserve",
      paramLabel = "GIB",
      description = "Pause while ClickHouse's disk has less free (default: ${DEFAULT-VALUE}).")
  private double reserve = 2;

  long diskReserve() {
    Usage.check(reserve >= 0, "--disk-reserve cannot be negative");
    return (long) (reserve * 0x1p30);
  }

  /** Null if no backups are wanted. */
  BackupSchedule.@Nullable Settings backups() {
    Usage.check(keep > 0, "--backup-keep must be at least 1");
    Usage.check(
        time.matches("([01]?\\d|2[0-3]):[0-5]\\d"),
        "--backup-time takes a time of day such as 03:00");
    return folder == null
        ? null
        : new BackupSchedule.Settings(
            folder, LocalTime.parse(Strings.padStart(time, 5, '0')), keep);
  }
}
