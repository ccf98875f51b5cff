package io.chaintally.api;

import com.google.common.collect.Lists;
import io.chaintally.chains.Moment;
import io.chaintally.schemas.Voting;
import java.util.List;
import java.util.Map;

/** For node operators: keys that run out, blocks proposed, and the online accounts as a seed. */
public final class Participation {
  private static final long DEFAULT_ROUNDS = 100_000;
  private static final long MAX_PROPOSER_ROUNDS = 2_000_000;

  public record Expiring(String address, long voteLast, long roundsLeft, String balance) {}

  public record Proposer(String address, long proposed, double expected) {}

  record SeedAccount(
      String address, String microAlgos, long rewardsBase, long voteFirst, long voteLast) {}

  record Seed(int format, String genesisId, long round, List<SeedAccount> accounts) {}

  /** Each change counts from its round to the end of the range, at the weight of those rounds. */
  private static final String PROPOSERS =
      """
      WITH proposals AS (
          SELECT height, assumeNotNull(producer) AS address FROM _blocks_at(position = {position:UInt64})
          WHERE height BETWEEN {first:UInt64} AND {last:UInt64} AND producer IS NOT NULL),
      weights AS (
          SELECT round, sum(if(total > 0 AND round IN (SELECT height FROM proposals), 1 / total, 0))
              OVER (ORDER BY round DESC) AS weight
          FROM _stake_rounds FINAL WHERE round BETWEEN {first:UInt64} AND {last:UInt64})
      SELECT address, sum(blocks) AS proposed, greatest(round(sum(share), 6), 0) AS expected
      FROM (
          SELECT address, 0 AS blocks, delta * weight AS share
          FROM (
              SELECT address, {first:UInt64} AS round, stake AS delta FROM _stake_in(round = {first:UInt64})
              UNION ALL
              SELECT address, round, stake - ifNull(previous, 0) FROM _stake_by_round FINAL
              WHERE is_change AND round > {first:UInt64} AND round <= {last:UInt64}) AS changes
          JOIN weights USING round
          UNION ALL
          SELECT address, 1, 0 FROM proposals)
      GROUP BY address
      HAVING proposed > 0 OR expected > 0
      """;

  private Participation() {}

  /** By the keys of the newest block, so that a renewal shows at once. Soonest first. */
  static Envelope expiring(Reading reading, Parameters request) {
    long newest = VotingRound.last(reading);
    long height = reading.indexedHeight();
    long within = request.number("within", 1, Integer.MAX_VALUE, DEFAULT_ROUNDS);
    Page page =
        Page.of(
            reading,
            request,
            Stake.IN_ROUND + " WHERE online AND vote_last BETWEEN {first:UInt64} AND {last:UInt64}",
            Map.of("round", newest, "first", height + 1, "last", height + within),
            new Page.Key("toInt64(vote_last)", "Int64"),
            Page.Key.text("address"));
    return page.answer(
        reading,
        Lists.transform(
            page.rows(),
            row ->
                new Expiring(
                    row.text("address"),
                    row.number("vote_last"),
                    row.number("vote_last") - height,
                    Long.toString(row.number("balance")))));
  }

  /** Only blocks that name their proposer count, on both sides. Most expected first. */
  static Envelope proposers(Reading reading, Parameters request) {
    VotingRound.requireStake(reading);
    long last =
        reading.heightOf(
            new Moment.Height(request.number("last", 0, Long.MAX_VALUE, reading.indexedHeight())));
    VotingRound.requireKnown(reading, last);
    long first =
        request.number(
            "first",
            Math.max(0, last - MAX_PROPOSER_ROUNDS + 1),
            last,
            Math.max(VotingRound.first(reading), last - DEFAULT_ROUNDS + 1));
    VotingRound.requireKnown(reading, first);
    request.keep("first", first);
    request.keep("last", last);
    Page page =
        Page.of(
            reading,
            request,
            PROPOSERS,
            Map.of("first", first, "last", last),
            Page.Key.descending("round(expected * 1e6)"),
            Page.Key.text("address"));
    return page.answer(
            reading,
            Lists.transform(
                page.rows(),
                row ->
                    new Proposer(
                        row.text("address"), row.number("proposed"), row.decimal("expected"))))
        .with("first", first)
        .with("last", last);
  }

  /** The accounts that are online after a block, from which another index can start. */
  static Envelope export(Reading reading, Parameters request) {
    VotingRound.requireStake(reading);
    long height = reading.heightOf(request.at());
    VotingRound governed = VotingRound.at(reading, height + Voting.LAG);
    List<Row> online =
        reading.rows(
            Stake.IN_ROUND + " WHERE online ORDER BY address", Map.of("round", governed.round()));
    return reading.answer(
        new Seed(
            1,
            governed.genesisId(),
            height,
            Lists.transform(
                online,
                row ->
                    new SeedAccount(
                        row.text("address"),
                        Long.toString(row.number("balance")),
                        row.number("rewards_base"),
                        row.number("vote_first"),
                        row.number("vote_last")))));
  }

  /** What an account has earned after a block and not been paid yet. */
  static String pendingRewards(Reading reading, String address, long height, String balance) {
    Row base =
        reading.row(
            """
            SELECT level FROM _rewards_bases WHERE address = {address:String} AND height <= {height:UInt64}
            ORDER BY address DESC, height DESC LIMIT 1
            """,
            Map.of("address", address, "height", height));
    Long from = base == null ? Long.valueOf(0) : base.numberOrNull("level");
    long level = VotingRound.at(reading, height + Voting.LAG).rewardsLevel();
    return Long.toString(
        from == null ? 0 : Voting.pendingRewards(Long.parseLong(balance), from, level));
  }
}
