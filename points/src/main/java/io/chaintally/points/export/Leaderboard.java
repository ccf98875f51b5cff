package io.chaintally.points.export;

import io.chaintally.files.CsvWriter;
import io.chaintally.points.Days;
import io.chaintally.points.Standing;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.List;

/** The standings as CSV. */
public final class Leaderboard {
  private Leaderboard() {}

  public static void write(List<Standing> standings, Writer out) throws IOException {
    CsvWriter csv = new CsvWriter(out);
    csv.row("address", "points", "rank");
    int rank = 0;
    for (Standing standing : standings) {
      csv.row(standing.address(), Days.plain(standing.points()), BigDecimal.valueOf(++rank));
    }
  }
}
