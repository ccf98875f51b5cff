package io.chaintally.api;

import static io.chaintally.api.Feature.CORE;

import java.util.List;

/** The routes of a chain with voting stake. */
public final class StakeRoutes {
  private static final Parameter ROUND =
      Parameter.number("round", "A voting round. Default: the next to be voted on.");

  private StakeRoutes() {}

  public static List<Route> all() {
    return List.of(
        Route.of(CORE, "/stake", "The online stake of a round")
            .takes(ROUND)
            .one(Stake.Totals.class, Stake::totals),
        Route.of(
                CORE,
                "/stake/chart",
                "The online stake in up to 120 evenly spaced rounds, oldest first")
            .takes(ROUND)
            .one(StakeChart.Point[].class, StakeChart::list),
        Route.of(CORE, "/stake/accounts", "The accounts that vote, largest first")
            .takes(ROUND)
            .beside("round", Long.class)
            .beside("total", String.class)
            .list(Stake.Account.class, Stake::accounts),
        Route.of(CORE, "/stake/accounts/{address}", "An account's stake")
            .takes(ROUND)
            .one(Stake.Account.class, Stake::account),
        Route.of(CORE, "/stake/accounts/{address}/history", "How its stake changed, newest first")
            .takes(Parameter.number("round", "The last round. Default: the last that is known."))
            .list(Stake.Change.class, Stake::history),
        Route.of(CORE, "/stake/expiring", "Participation keys that run out, soonest first")
            .takes(Parameter.number("within", "How many rounds to look ahead. Default: 100000."))
            .list(Participation.Expiring.class, Participation::expiring),
        Route.of(CORE, "/stake/proposers", "Blocks proposed, against those expected")
            .takes(
                Parameter.number("first", "The first round. Default: the last 100000."),
                Parameter.number("last", "The last round. Default: the newest."))
            .beside("first", Long.class)
            .beside("last", Long.class)
            .list(Participation.Proposer.class, Participation::proposers),
        Route.of(CORE, "/stake/export", "The online accounts, from which another index can start")
            .takes(Parameter.AT)
            .one(Participation.Seed.class, Participation::export));
  }
}
