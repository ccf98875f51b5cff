package io.chaintally.api;

import static java.util.Objects.requireNonNull;

import io.chaintally.schemas.Voting;
import java.util.Map;

/** One voting round whose stake is known. */
record VotingRound(long round, long total, long accounts, long rewardsLevel, String genesisId) {
  static long first(Reading reading) {
    long start = requireNonNull(reading.commit().startHeight());
    return start == 0 ? 0 : start + Voting.LAG;
  }

  static long last(Reading reading) {
    requireStake(reading);
    return reading.indexedHeight() + Voting.LAG;
  }

  static void requireStake(Reading reading) {
    if (!reading.network().hasStake()) {
      throw Problem.notFound("This network's chain has no voting stake.");
    }
  }

  /** The round that was asked for, or else the next to be voted on. Later pages keep it. */
  static VotingRound of(Reading reading, Parameters request) {
    long next = Math.max(last(reading) - Voting.LAG + 1, first(reading));
    long round = request.number("round", 0, Long.MAX_VALUE, next);
    request.keep("round", round);
    return at(reading, round);
  }

  static VotingRound at(Reading reading, long round) {
    requireKnown(reading, round);
    Row row =
        requireNonNull(
            reading.row(
                "SELECT * FROM _stake_rounds WHERE round = {round:UInt64} LIMIT 1",
                Map.of("round", round)));
    return new VotingRound(
        round,
        row.number("total"),
        row.number("accounts"),
        row.number("rewards_level"),
        row.text("genesis_id"));
  }

  static void requireKnown(Reading reading, long round) {
    if (round > last(reading) || round < first(reading)) {
      throw Problem.unanswerable(
          "The stake of round %d is not known. Ask for a round from %d to %d."
              .formatted(round, first(reading), last(reading)));
    }
  }

  static double fraction(long stake, long total) {
    return stake == 0 ? 0 : (double) stake / total;
  }
}
