package io.chaintally.ingest.bitcoin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.chaintally.chains.bitcoin.Coin;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.RestReply;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Reads what nodes answer. What has the wrong form throws {@link NodeException}. */
final class Replies {
  private static final Pattern HASH = Pattern.compile("[0-9a-f]{64}");

  /** No amount passes through a floating-point number. */
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private Replies() {}

  static JsonNode tree(JsonParser json) throws IOException {
    return JSON.readTree(json);
  }

  static String hash(JsonParser json) throws IOException {
    return hash(tree(json).asText());
  }

  static String hash(RestReply reply) {
    return hash(new String(reply.bytes(), UTF_8).strip());
  }

  static String hash(String text) {
    if (!HASH.matcher(text).matches()) {
      throw new NodeException("the node's answer is no hash");
    }
    return text;
  }

  static byte[] hex(JsonParser json) throws IOException {
    if (json.currentToken() != JsonToken.VALUE_STRING) {
      throw new NodeException("the node's answer is no hex text");
    }
    return hex(json.getText());
  }

  static byte[] hex(JsonNode field) {
    if (!field.isTextual()) {
      throw new NodeException("the node's answer lacks a script");
    }
    return hex(field.asText());
  }

  /** A count, a height or a time. */
  static long whole(JsonNode field) {
    BigInteger number = baseUnits(field);
    if (number.bitLength() > Integer.SIZE) {
      throw new NodeException("the node's answer has a number that is too large");
    }
    return number.longValue();
  }

  static BigInteger baseUnits(JsonNode field) {
    if (!field.isIntegralNumber() || field.bigIntegerValue().signum() < 0) {
      throw new NodeException("the node's answer lacks a whole number");
    }
    return field.bigIntegerValue();
  }

  /** An amount of whole coins, in base units. */
  static BigInteger coins(JsonNode field) {
    try {
      return Coin.baseUnits(
          field.isNumber() ? field.decimalValue() : new BigDecimal(field.asText()));
    } catch (IllegalArgumentException e) {
      throw new NodeException(
          "the node's answer has an amount that is no number of at most 8 decimals", e);
    }
  }

  private static byte[] hex(String text) {
    try {
      return HexFormat.of().parseHex(text);
    } catch (IllegalArgumentException e) {
      throw new NodeException("the node's answer is no hex text", e);
    }
  }
}
