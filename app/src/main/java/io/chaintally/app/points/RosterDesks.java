package io.chaintally.app.points;

import com.clickhouse.client.api.Client;
import com.google.common.base.Suppliers;
import io.chaintally.points.Records;
import io.chaintally.points.programme.Programme;
import io.chaintally.points.roster.RosterBook;
import io.chaintally.points.roster.RosterDesk;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The rosters of the programmes that a process serves. */
public final class RosterDesks {
  private static final Duration EDITS_SHOW_AFTER = Duration.ofMinutes(1);

  private RosterDesks() {}

  /** By the programmes' names. Nothing is read until it is asked. */
  public static Supplier<Map<String, RosterDesk>> of(List<Path> files, Client writer) {
    Map<String, RosterBook> books = new HashMap<>();
    return Suppliers.memoizeWithExpiration(
        () -> {
          Records records = Batches.records(writer, Clock.systemUTC());
          Map<String, RosterDesk> desks = new TreeMap<>();
          for (Path file : files) {
            Programme programme = records.read(file);
            RosterBook book =
                books.computeIfAbsent(programme.name(), name -> new RosterBook(writer, name));
            desks.put(programme.name(), new RosterDesk(programme, book));
          }
          return desks;
        },
        EDITS_SHOW_AFTER);
  }
}
