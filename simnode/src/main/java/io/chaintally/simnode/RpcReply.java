package io.chaintally.simnode;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;

/** The answer to one call, kept in pieces so that a large result is never copied. */
final class RpcReply {
  private RpcReply() {}

  static List<byte[]> result(JsonNode id, byte[] result) {
    return envelope(id, "result", result);
  }

  static List<byte[]> error(JsonNode id, RpcError error) {
    return envelope(id, "error", Json.bytes(error.toJson()));
  }

  static List<byte[]> batch(List<List<byte[]>> replies) {
    List<byte[]> pieces = new ArrayList<>();
    pieces.add(text("["));
    for (List<byte[]> reply : replies) {
      if (pieces.size() > 1) {
        pieces.add(text(","));
      }
      pieces.addAll(reply);
    }
    pieces.add(text("]"));
    return pieces;
  }

  private static List<byte[]> envelope(JsonNode id, String field, byte[] value) {
    String idText = id.isMissingNode() ? "null" : id.toString();
    String opening = "{\"jsonrpc\":\"2.0\",\"id\":" + idText + ",\"" + field + "\":";
    return List.of(text(opening), value, text("}"));
  }

  private static byte[] text(String text) {
    return text.getBytes(UTF_8);
  }
}
