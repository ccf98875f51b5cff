package io.chaintally.wallet.bitcoin;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.ingest.NodeException;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Reads a provider's JSON, in which a missing number must never pass for zero. */
final class Fields {
  private static final Pattern HASH = Pattern.compile("[0-9a-f]{64}");

  private Fields() {}

  static long number(JsonNode object, String field) {
    JsonNode value = object.path(field);
    check(value.isIntegralNumber() && value.canConvertToLong(), field);
    return value.asLong();
  }

  static BigInteger amount(JsonNode object, String field) {
    check(object.path(field).isIntegralNumber(), field);
    return object.path(field).bigIntegerValue();
  }

  static String hash(JsonNode object, String field) {
    String text = object.path(field).asText();
    check(HASH.matcher(text).matches(), field);
    return text;
  }

  static byte[] bytes(JsonNode hex, String what) {
    try {
      check(hex.isTextual(), what);
      return HexFormat.of().parseHex(hex.asText());
    } catch (IllegalArgumentException e) {
      throw new NodeException("sent a " + what + " that is not hex", e);
    }
  }

  static JsonNode list(JsonNode list, String what) {
    check(list.isArray(), what);
    return list;
  }

  static void check(boolean holds, String what) {
    if (!holds) {
      throw new NodeException("sent no valid " + what);
    }
  }
}
