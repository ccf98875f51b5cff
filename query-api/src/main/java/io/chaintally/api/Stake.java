package io.chaintally.api;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Who votes with how much. */
public final class Stake {
  /**
   * One voting round.
   *
   * @param accountsForThird the fewest accounts that hold a third of the total, if all together do
   */
  public record Totals(
      long round,
      String total,
      long accounts,
      @Nullable Long accountsForThird,
      @Nullable Long accountsForHalf) {}

  /** The key's rounds are null for an account that is not online. */
  public record Account(
      long round,
      String address,
      String stake,
      double fraction,
      @Nullable Long voteFirst,
      @Nullable Long voteLast) {}

  public record Change(long round, String stake, double fraction) {}

  static final String IN_ROUND = "SELECT * FROM _stake_in(round = {round:UInt64})";

  private Stake() {}

  static Envelope totals(Reading reading, Parameters request) {
    VotingRound round = VotingRound.of(reading, request);
    String sql =
        """
        WITH arrayCumSum(arrayReverseSort(groupArray(stake))) AS held
        SELECT nullIf(arrayFirstIndex(sum -> 3 * sum >= {total:Int64}, held), 0) AS third,
               nullIf(arrayFirstIndex(sum -> 2 * sum >= {total:Int64}, held), 0) AS half
        FROM (%s) WHERE stake > 0
        """
            .formatted(IN_ROUND);
    Row row =
        requireNonNull(reading.row(sql, Map.of("round", round.round(), "total", round.total())));
    return reading.answer(
        new Totals(
            round.round(),
            Long.toString(round.total()),
            round.accounts(),
            row.numberOrNull("third"),
            row.numberOrNull("half")));
  }

  static Envelope accounts(Reading reading, Parameters request) {
    VotingRound round = VotingRound.of(reading, request);
    Page page =
        Page.of(
            reading,
            request,
            IN_ROUND + " WHERE stake > 0",
            Map.of("round", round.round()),
            Page.Key.descending("stake"),
            Page.Key.text("address"));
    return page.answer(reading, Lists.transform(page.rows(), row -> account(round, row)))
        .with("round", round.round())
        .with("total", Long.toString(round.total()));
  }

  static Envelope account(Reading reading, Parameters request) {
    VotingRound round = VotingRound.of(reading, request);
    String address = request.address();
    Row row =
        reading.row(
            IN_ROUND + " WHERE address = {address:String}",
            Map.of("round", round.round(), "address", address));
    return reading.answer(
        row == null
            ? new Account(round.round(), address, "0", 0, null, null)
            : account(round, row));
  }

  /** Newest first. Each fraction is that of the round of the change. */
  static Envelope history(Reading reading, Parameters request) {
    long last = request.number("round", 0, Long.MAX_VALUE, VotingRound.last(reading));
    VotingRound.requireKnown(reading, last);
    Page page =
        Page.of(
            reading,
            request,
            "SELECT round, stake FROM _stake_changes_through(last = {last:Int64}) WHERE address = {address:String}",
            Map.of("last", last, "address", request.address()),
            Page.Key.descending("round"));
    Map<Long, Long> totals = new HashMap<>();
    reading
        .rows(
            "SELECT round, total FROM _stake_rounds WHERE round IN {rounds:Array(UInt64)}",
            Map.of("rounds", Lists.transform(page.rows(), row -> row.number("round")).toString()))
        .forEach(row -> totals.put(row.number("round"), row.number("total")));
    return page.answer(
        reading,
        Lists.transform(
            page.rows(),
            row -> {
              long round = row.number("round");
              long stake = row.number("stake");
              return new Change(
                  round,
                  Long.toString(stake),
                  VotingRound.fraction(stake, requireNonNull(totals.get(round))));
            }));
  }

  private static Account account(VotingRound round, Row row) {
    long stake = row.number("stake");
    boolean online = row.flag("online");
    return new Account(
        round.round(),
        row.text("address"),
        Long.toString(stake),
        VotingRound.fraction(stake, round.total()),
        online ? row.number("vote_first") : null,
        online ? row.number("vote_last") : null);
  }
}
