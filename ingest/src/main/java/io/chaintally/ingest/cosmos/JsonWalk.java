package io.chaintally.ingest.cosmos;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;

/** Walks JSON as it streams by. Null counts as empty, as it does in Go. */
final class JsonWalk {
  /** Reads the value that the parser is at, or leaves it to be skipped. */
  interface Field {
    void read(String name) throws IOException;
  }

  /** The same for an element of an array. */
  interface Element {
    void read() throws IOException;
  }

  private JsonWalk() {}

  static void fields(JsonParser json, Field reader) throws IOException {
    if (opens(json, JsonToken.START_OBJECT)) {
      for (String name; (name = json.nextFieldName()) != null; json.skipChildren()) {
        json.nextToken();
        reader.read(name);
      }
    }
  }

  static void elements(JsonParser json, Element reader) throws IOException {
    if (opens(json, JsonToken.START_ARRAY)) {
      for (; json.nextToken() != JsonToken.END_ARRAY; json.skipChildren()) {
        reader.read();
      }
    }
  }

  /** Reads only this field of an object. */
  static void field(JsonParser json, String wanted, Element reader) throws IOException {
    fields(
        json,
        name -> {
          if (name.equals(wanted)) {
            reader.read();
          }
        });
  }

  static String text(JsonParser json) throws IOException {
    return json.getValueAsString("");
  }

  private static boolean opens(JsonParser json, JsonToken start) throws JsonParseException {
    if (json.currentToken() != start && json.currentToken() != JsonToken.VALUE_NULL) {
      throw new JsonParseException(json, "expected " + start.asString());
    }
    return json.currentToken() == start;
  }
}
