package io.chaintally.simnode.algorand;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.simnode.Json;
import io.javalin.http.Context;

/** How the simulated servers answer. */
final class Replies {
  private Replies() {}

  static long round(Context context) {
    return context.pathParamAsClass("round", Long.class).get();
  }

  static void msgpack(Context context, byte[] body) {
    context.contentType("application/msgpack").result(body);
  }

  static void json(Context context, JsonNode body) {
    context.contentType("application/json").result(Json.bytes(body));
  }

  static void error(Context context, int status, String message) {
    json(context.status(status), Json.object().put("message", message));
  }
}
