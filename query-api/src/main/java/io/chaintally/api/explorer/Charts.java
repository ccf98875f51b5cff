package io.chaintally.api.explorer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import io.chaintally.api.Blocks;
import io.chaintally.api.Envelope;
import io.chaintally.api.Parameters;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.Row;
import io.chaintally.api.TokenInfo;
import io.chaintally.api.Tokens;
import io.chaintally.api.explorer.Timeline.Step;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Series over time. */
public final class Charts {
  public record TransactionsPoint(
      String time, long height, long blocks, @Nullable Long transactions) {}

  public record GasPoint(
      String time,
      long height,
      @Nullable String gasUsed,
      @Nullable String gasLimit,
      @Nullable String baseFee) {}

  /**
   * A token in one interval.
   *
   * @param volume null too if its day's is above 2^256-1
   */
  public record TokenPoint(
      String time,
      long height,
      @Nullable Long transfers,
      @Nullable String volume,
      @Nullable Long holders) {}

  public record BalancePoint(String time, long height, @Nullable String balance) {}

  private Charts() {}

  static Envelope transactions(Reading reading, Parameters request) {
    FullScope.require(reading, "transactions");
    Timeline timeline = Timeline.asked(reading, request, ", sum(transactions) AS total");
    return timeline.answer(reading, Lists.transform(timeline.steps(), Charts::transactions));
  }

  static Envelope gas(Reading reading, Parameters request) {
    FullScope.require(reading, "blocks' gas figures");
    if (Blocks.at(reading, reading.indexedHeight()).gasLimit() == null) {
      throw Problem.unanswerable("This chain has no gas.");
    }
    Timeline timeline =
        Timeline.asked(
            reading,
            request,
            ", sum(gas_used) AS used, sum(gas_limit) AS room, intDiv(sum(base_fee), nullIf(count(base_fee), 0)) AS fee");
    return timeline.answer(reading, Lists.transform(timeline.steps(), Charts::gas));
  }

  static Envelope token(Reading reading, Parameters request) {
    TokenInfo token = Tokens.at(reading, requireNonNull(request.token()), reading.indexedHeight());
    Timeline timeline = Timeline.asked(reading, request, "");
    List<Optional<Row>> totals =
        timeline.lastRows(
            reading,
            "_token_history_at(position = {position:UInt64}) WHERE token = {token:String}",
            "known_holders, transfers, toInt64(day) AS day_number, day_volume",
            Map.of("token", token.id()));
    boolean listed = token.transfers() != null;
    List<TokenPoint> points = new ArrayList<>();
    for (Step step : timeline.steps()) {
      Optional<Row> before = totals.get(points.size());
      Optional<Row> after = totals.get(points.size() + 1);
      points.add(
          new TokenPoint(
              step.time().toString(),
              step.height(),
              listed ? number(after, "transfers") - number(before, "transfers") : null,
              listed ? volume(before, after) : null,
              token.knowsEveryHolder() ? number(after, "known_holders") : null));
    }
    return timeline.answer(reading, points).with("token", token);
  }

  static Envelope balance(Reading reading, Parameters request) {
    String address = request.address();
    String id = requireNonNullElse(request.token(), reading.network().format().coin());
    TokenInfo token = Tokens.at(reading, id, reading.indexedHeight());
    token.requireBalances("history");
    String untracked = reading.network().format().whyUntracked(id, address);
    if (untracked != null) {
      throw Problem.unanswerable(untracked);
    }
    Timeline timeline = Timeline.asked(reading, request, "");
    List<Optional<Row>> changes =
        timeline.lastRows(
            reading,
            "_changes_at(position = {position:UInt64}) WHERE token = {token:String} AND address = {address:String}",
            "balance",
            Map.of("token", id, "address", address));
    String untouched = token.knowsEveryHolder() ? "0" : null;
    List<BalancePoint> points = new ArrayList<>();
    for (Step step : timeline.steps()) {
      Optional<Row> last = changes.get(points.size() + 1);
      String balance = last.isPresent() ? last.get().amount("balance") : untouched;
      points.add(new BalancePoint(step.time().toString(), step.height(), balance));
    }
    return timeline.answer(reading, points).with("token", token);
  }

  private static TransactionsPoint transactions(Step step) {
    Row sums = step.sums();
    String time = step.time().toString();
    return sums == null
        ? new TransactionsPoint(time, step.height(), 0, 0L)
        : new TransactionsPoint(
            time, step.height(), sums.number("blocks"), sums.numberOrNull("total"));
  }

  private static GasPoint gas(Step step) {
    Row sums = step.sums();
    String time = step.time().toString();
    return sums == null
        ? new GasPoint(time, step.height(), "0", "0", null)
        : new GasPoint(
            time, step.height(), sums.amount("used"), sums.amount("room"), sums.amount("fee"));
  }

  private static long number(Optional<Row> totals, String column) {
    return totals.map(row -> row.number(column)).orElse(0L);
  }

  /** A row has its day's volume so far, and an interval lies within one day. */
  private static @Nullable String volume(Optional<Row> before, Optional<Row> after) {
    if (after.isEmpty() || number(before, "transfers") == number(after, "transfers")) {
      return "0";
    }
    boolean sameDay =
        before.isPresent() && number(before, "day_number") == number(after, "day_number");
    String earlier = sameDay ? before.get().amount("day_volume") : "0";
    String later = after.get().amount("day_volume");
    return earlier == null || later == null
        ? null
        : new BigInteger(later).subtract(new BigInteger(earlier)).toString();
  }
}
