package io.chaintally.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonValue;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An answer: its data, the indexed height that it was read at, and what a route adds. */
public final class Envelope {
  @JsonValue private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

  public Envelope(Object data, @Nullable Long indexedHeight) {
    with("data", data).with("indexedHeight", indexedHeight);
  }

  public Object data() {
    return requireNonNull(fields.get("data"));
  }

  @CanIgnoreReturnValue
  public Envelope with(String name, @Nullable Object value) {
    fields.put(name, value);
    return this;
  }
}
