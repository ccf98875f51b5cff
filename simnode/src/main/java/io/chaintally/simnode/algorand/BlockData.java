package io.chaintally.simnode.algorand;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.simnode.Json;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;

/** The block server's routes: any round at any time, and a wait for one that is still to come. */
final class BlockData {
  private final Rounds rounds;
  private final long firstRound;

  BlockData(Rounds rounds, long firstRound) {
    this.rounds = rounds;
    this.firstRound = firstRound;
  }

  /** A block's fields without its transactions. */
  static Wire header(byte[] blockAnswer) {
    Wire block = block(Wire.split(Wire.Raw.of(blockAnswer)));
    block.remove("txns");
    return block;
  }

  void addRoutes(RoutesConfig routes, Waits waits, boolean withStatus) {
    routes.get("/n2/conduit/genesis", context -> Replies.msgpack(context, genesis()));
    routes.get(
        "/n2/conduit/blockdata/{round}",
        context -> {
          long round = Replies.round(context);
          waits.answerWhen(context, () -> rounds.latest() >= round, () -> answer(context, round));
        });
    routes.get("/v2/ledger/sync", context -> Replies.json(context, Json.object().put("round", 0)));
    if (withStatus) {
      routes.get(
          "/v2/status",
          context -> Replies.json(context, Json.object().put("last-round", rounds.latest())));
    }
  }

  private static Wire block(Wire answer) {
    return Wire.split((Wire.Raw) requireNonNull(answer.remove("block")));
  }

  private void answer(Context context, long round) {
    if (round < firstRound || round > rounds.latest()) {
      Replies.error(context, 400, "not found");
      return;
    }
    Wire answer = Wire.split(Wire.Raw.of(rounds.block(round)));
    Wire block = block(answer);
    answer.put("payset", block.remove("txns")).put("block", block);
    answer.put("delta", round == 0 ? null : Wire.Raw.of(rounds.delta(round)));
    Replies.msgpack(context, answer.bytes());
  }

  private byte[] genesis() {
    return fields(OnlineAccounts.genesis(rounds)).bytes();
  }

  private static Wire fields(JsonNode object) {
    Wire wire = new Wire();
    object.properties().forEach(field -> wire.put(field.getKey(), value(field.getValue())));
    return wire;
  }

  private static Object value(JsonNode json) {
    return switch (json.getNodeType()) {
      case OBJECT -> fields(json);
      case ARRAY -> json.valueStream().map(BlockData::value).toList();
      case NUMBER -> json.asLong();
      case BOOLEAN -> json.asBoolean();
      default -> json.asText();
    };
  }
}
