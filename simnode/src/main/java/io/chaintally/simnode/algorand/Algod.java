package io.chaintally.simnode.algorand;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.simnode.Json;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.function.LongConsumer;

/** algod's routes. It keeps the deltas of its last rounds only, and a sync round holds it back. */
final class Algod {
  private static final long UNSET = 0;

  private final Rounds rounds;
  private final int lookback;
  private final boolean followMode;
  private volatile LongConsumer syncListener = round -> {};
  private long syncRound;
  private long latest;

  Algod(Rounds rounds, int lookback, boolean followMode) {
    this.rounds = rounds;
    this.lookback = lookback;
    this.followMode = followMode;
    restart();
  }

  void addRoutes(RoutesConfig routes, Waits waits) {
    routes.get(
        "/genesis",
        context -> context.contentType("application/json").result(rounds.genesisJson()));
    routes.get("/v2/status", this::status);
    routes.get(
        "/v2/status/wait-for-block-after/{round}",
        context -> {
          long round = Replies.round(context);
          waits.answerWhen(context, () -> latest() > round, () -> status(context));
        });
    routes.get("/v2/blocks/{round}", this::block);
    routes.get("/v2/deltas/{round}", this::delta);
    if (followMode) {
      routes.get("/v2/ledger/sync", this::getSyncRound);
      routes.post("/v2/ledger/sync/{round}", this::postSyncRound);
      routes.delete("/v2/ledger/sync", context -> unsetSyncRound());
    }
  }

  void onSync(LongConsumer listener) {
    syncListener = listener;
  }

  synchronized long syncRound() {
    return syncRound;
  }

  synchronized void unsetSyncRound() {
    syncRound = UNSET;
    latest();
  }

  /** A follower starts with the round after the last that it flushed to disk. */
  synchronized void restart() {
    syncRound = followMode ? Math.max(0, latest - lookback) + 1 : UNSET;
  }

  @CanIgnoreReturnValue
  private synchronized long latest() {
    long allowed = syncRound == UNSET ? Long.MAX_VALUE : syncRound + lookback - 1;
    latest = Math.max(latest, Math.min(allowed, rounds.latest()));
    return latest;
  }

  private void status(Context context) {
    Replies.json(context, Json.object().put("catchup-time", 0).put("last-round", latest()));
  }

  private void block(Context context) {
    long round = Replies.round(context);
    if (round > latest()) {
      Replies.error(context, 404, "failed to retrieve information from the ledger");
    } else if ("true".equals(context.queryParam("header-only"))) {
      Wire header = BlockData.header(rounds.block(round));
      msgpack(context, new Wire().put("block", header).bytes());
    } else {
      msgpack(context, rounds.block(round));
    }
  }

  private void delta(Context context) {
    long round = Replies.round(context);
    long newest = latest();
    if (round > newest) {
      Replies.error(
          context, 404, "failed retrieving State Delta: round %d too high".formatted(round));
    } else if (round <= Math.max(0, newest - lookback)) {
      Replies.error(
          context, 404, "failed retrieving State Delta: round %d not in deltas".formatted(round));
    } else {
      msgpack(context, rounds.delta(round));
    }
  }

  private static void msgpack(Context context, byte[] body) {
    if ("msgpack".equals(context.queryParam("format"))) {
      Replies.msgpack(context, body);
    } else {
      Replies.error(context, 400, "the simulated node speaks only format=msgpack");
    }
  }

  private void getSyncRound(Context context) {
    long round = syncRound();
    if (round == UNSET) {
      Replies.error(context, 404, "failed retrieving sync round from ledger");
    } else {
      Replies.json(context, Json.object().put("round", round));
    }
  }

  private void postSyncRound(Context context) {
    long round = Replies.round(context);
    syncListener.accept(round);
    synchronized (this) {
      if (round + lookback < latest()) {
        Replies.error(context, 400, "failed to set sync round on the ledger");
      } else {
        syncRound = round;
      }
    }
  }
}
