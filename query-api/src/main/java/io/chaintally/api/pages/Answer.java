package io.chaintally.api.pages;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An answer of the API, read back into the API's own types. */
record Answer(JsonNode json) {
  /** What a record only writes, such as a derived field, is not read back. */
  private static final ObjectMapper MAPPER =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  static Answer parse(byte[] body) {
    try {
      return new Answer(MAPPER.readTree(body));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Answer of(Record answer) {
    return new Answer(MAPPER.valueToTree(answer));
  }

  <T> T one(Class<T> type) {
    return beside("data", type);
  }

  <T> List<T> list(Class<T> type) {
    return json.required("data")
        .valueStream()
        .map(item -> MAPPER.convertValue(item, type))
        .toList();
  }

  <T> T beside(String name, Class<T> type) {
    return MAPPER.convertValue(json.required(name), type);
  }

  /** The cursor that is named next or previous. */
  @Nullable String cursor(String name) {
    return json.path(name).textValue();
  }
}
