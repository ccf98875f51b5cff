package io.chaintally.api.points;

import com.google.common.collect.Lists;
import io.chaintally.api.Parameters;
import io.chaintally.api.Row;
import io.chaintally.points.Days;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A batch's leaderboard. Equal points are ordered by address. */
public record Ranks(Edition edition) {
  /**
   * An account's place.
   *
   * @param gain since the batch before, or null if that is no longer kept
   */
  public record Ranked(long rank, String address, String points, @Nullable String gain) {}

  public record RankPage(
      List<Ranked> data,
      int batch,
      String until,
      @Nullable String next,
      @Nullable String previous) {}

  public RankPage page(Parameters request) {
    Places page = Places.of(request, edition.totals().accounts(), false);
    List<Row> rows =
        edition.rows(
            """
            SELECT rank, address, points FROM standings
            WHERE run = {run:UInt64} AND rank BETWEEN {first:Int64} AND {last:Int64} ORDER BY rank
            """,
            Map.of("first", page.first(), "last", page.last()));
    Map<String, BigDecimal> before =
        edition.pointsBefore(Lists.transform(rows, row -> row.text("address")));
    List<Ranked> ranked = new ArrayList<>();
    for (Row row : rows) {
      String address = row.text("address");
      BigDecimal points = new BigDecimal(row.text("points"));
      ranked.add(
          new Ranked(
              row.number("rank"),
              address,
              Days.plain(points),
              Edition.gain(address, points, before)));
    }
    return new RankPage(ranked, edition.number(), edition.until(), page.next(), page.previous());
  }
}
