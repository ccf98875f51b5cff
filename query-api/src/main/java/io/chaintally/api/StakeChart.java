package io.chaintally.api;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** The online stake over time. */
public final class StakeChart {
  private static final int POINTS = 120;

  /** The totals of one voting round. */
  public record Point(long round, String total, long accounts) {}

  private StakeChart() {}

  /** Evenly spaced rounds, oldest first, that end at the round asked for. */
  static Envelope list(Reading reading, Parameters request) {
    long last = VotingRound.of(reading, request).round();
    long span = last - VotingRound.first(reading);
    long step = span / POINTS + 1;
    List<Long> rounds =
        LongStream.rangeClosed(0, span / step).mapToObj(i -> last - i * step).toList();
    List<Row> rows =
        reading.rows(
            """
            SELECT DISTINCT round, total, accounts FROM _stake_rounds
            WHERE round IN {rounds:Array(UInt64)} ORDER BY round
            """,
            Map.of("rounds", rounds.toString()));
    return reading.answer(
        Lists.transform(
            rows,
            row ->
                new Point(
                    row.number("round"),
                    Long.toString(row.number("total")),
                    row.number("accounts"))));
  }
}
