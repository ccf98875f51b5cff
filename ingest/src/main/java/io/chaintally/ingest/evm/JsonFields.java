package io.chaintally.ingest.evm;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.ResultReader;
import io.chaintally.schemas.Amounts;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the values of Ethereum's JSON-RPC straight from the parser's buffer. */
final class JsonFields {
  private static final byte[] NIBBLES = new byte[128];

  static {
    for (int c = 0; c < NIBBLES.length; c++) {
      NIBBLES[c] = (byte) Character.digit(c, 16);
    }
  }

  private JsonFields() {}

  /** Moves to the value of the object's next field that is not null. Null at the object's end. */
  static @Nullable String nextField(JsonParser json) throws IOException {
    for (String field; (field = json.nextFieldName()) != null; ) {
      if (json.nextToken() != JsonToken.VALUE_NULL) {
        return field;
      }
    }
    return null;
  }

  static <T> List<T> list(JsonParser json, ResultReader<T> element) throws IOException {
    expect(json, JsonToken.START_ARRAY);
    List<T> list = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      list.add(element.read(json));
    }
    return list;
  }

  static void expect(JsonParser json, JsonToken token) throws IOException {
    if (json.currentToken() != token) {
      throw malformed(json);
    }
  }

  /** Data, or a quantity as unsigned big-endian bytes. */
  static ByteBuffer bytes(JsonParser json) throws IOException {
    if (json.currentToken() == JsonToken.VALUE_NUMBER_INT) {
      return Amounts.toBytes(json.getBigIntegerValue());
    }
    expect(json, JsonToken.VALUE_STRING);
    char[] text = json.getTextCharacters();
    int next = json.getTextOffset() + 2;
    int digits = json.getTextLength() - 2;
    if (digits < 0 || text[next - 2] != '0' || text[next - 1] != 'x') {
      throw malformed(json);
    }
    byte[] bytes = new byte[(digits + 1) / 2];
    int filled = 0;
    int signs = 0;
    if (digits % 2 == 1) {
      signs = nibble(text[next++]);
      bytes[filled++] = (byte) signs;
    }
    while (filled < bytes.length) {
      int value = nibble(text[next++]) << 4 | nibble(text[next++]);
      signs |= value;
      bytes[filled++] = (byte) value;
    }
    if (signs < 0) {
      throw malformed(json);
    }
    return ByteBuffer.wrap(bytes);
  }

  static ByteBuffer address(JsonParser json) throws IOException {
    return sized(json, 20);
  }

  static ByteBuffer word(JsonParser json) throws IOException {
    return sized(json, 32);
  }

  static ByteBuffer quantity(JsonParser json) throws IOException {
    ByteBuffer bytes = bytes(json);
    if (bytes.remaining() > 32) {
      throw malformed(json);
    }
    return bytes;
  }

  static long number(JsonParser json) throws IOException {
    ByteBuffer bytes = bytes(json);
    long value = 0;
    while (bytes.hasRemaining()) {
      if (value >>> 55 != 0) {
        throw malformed(json);
      }
      value = value << 8 | Byte.toUnsignedLong(bytes.get());
    }
    return value;
  }

  /** Any value as text: a scalar as it is, anything else as JSON. */
  static String text(JsonParser json) throws IOException {
    return json.currentToken().isScalarValue()
        ? json.getText()
        : json.<JsonNode>readValueAsTree().toString();
  }

  private static ByteBuffer sized(JsonParser json, int length) throws IOException {
    ByteBuffer bytes = bytes(json);
    if (bytes.remaining() != length) {
      throw malformed(json);
    }
    return bytes;
  }

  private static int nibble(char digit) {
    return digit < NIBBLES.length ? NIBBLES[digit] : -1;
  }

  private static NodeException malformed(JsonParser json) {
    return new NodeException(
        "the node's answer has a malformed value at " + json.getParsingContext().pathAsPointer());
  }
}
