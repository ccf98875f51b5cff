package io.chaintally.contracts;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.Reader;

/** Walks a stranger's JSON, whose tree could take many times the heap. */
final class LargeJson {
  static final ObjectMapper JSON = new ObjectMapper();

  /** Called at a field's value. An object or a list that it leaves unread is skipped. */
  interface Field {
    void read(String name) throws IOException;
  }

  private final JsonParser parser;

  LargeJson(Reader text, int longestString) throws IOException {
    parser =
        JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(
                StreamReadConstraints.builder().maxStringLength(longestString).build())
            .build()
            .createParser(text);
    parser.nextToken();
  }

  JsonParser parser() {
    return parser;
  }

  long offset() {
    return parser.currentLocation().getCharOffset();
  }

  /** A value that is no object has no fields. */
  void forEachField(Field field) throws IOException {
    if (!parser.isExpectedStartObjectToken()) {
      return;
    }
    for (String name; (name = parser.nextFieldName()) != null; ) {
      parser.nextToken();
      field.read(name);
      parser.skipChildren();
    }
  }

  /** The value that starts here, which is rejected if its text is longer. */
  JsonNode tree(long characters, String rejection) throws IOException {
    long end = offset() + characters;
    JsonParser bounded =
        new JsonParserDelegate(parser) {
          @Override
          public JsonToken nextToken() throws IOException {
            JsonToken token = super.nextToken();
            requireBefore(end, rejection);
            return token;
          }
        };
    requireBefore(end, rejection);
    return JSON.readTree(bounded);
  }

  private void requireBefore(long end, String rejection) throws IOException {
    // A string is measured before it is copied.
    parser.finishToken();
    if (offset() > end) {
      throw new Rejection(rejection);
    }
  }
}
