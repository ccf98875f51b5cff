package io.chaintally.simnode.algorand;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import io.chaintally.simnode.Json;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.Map;
import java.util.function.LongSupplier;

/** An Indexer's list of online accounts. Each page shows the round at which it is asked for. */
record IndexerPages(Rounds rounds, int pageSize, LongSupplier roundOfPage) {
  void addRoutes(RoutesConfig routes) {
    routes.get("/v2/accounts", this::answer);
  }

  private void answer(Context context) {
    if (!"true".equals(context.queryParam("online-only"))) {
      Replies.error(context, 400, "the simulated Indexer lists only online accounts");
      return;
    }
    long round = roundOfPage.getAsLong();
    ObjectNode page = Json.object().put("current-round", round);
    ArrayNode accounts = page.putArray("accounts");
    Map<String, Account> rest =
        OnlineAccounts.after(rounds, round)
            .tailMap(Strings.nullToEmpty(context.queryParam("next")), false);
    for (Map.Entry<String, Account> entry : Iterables.limit(rest.entrySet(), pageSize)) {
      Account account = entry.getValue();
      accounts
          .addObject()
          .put("address", entry.getKey())
          .put("amount-without-pending-rewards", account.microAlgos())
          .put("reward-base", account.rewardsBase())
          .put("round", round)
          .put("status", "Online")
          .putObject("participation")
          .put("vote-first-valid", account.voteFirst())
          .put("vote-last-valid", account.voteLast());
      page.put("next-token", entry.getKey());
    }
    Replies.json(context, page);
  }
}
