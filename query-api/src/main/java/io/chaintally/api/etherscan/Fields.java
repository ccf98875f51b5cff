package io.chaintally.api.etherscan;

import com.fasterxml.jackson.annotation.JsonValue;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row in Etherscan's manner, where numbers are text. What is not known is left out. */
final class Fields {
  private final Map<String, Object> values = new LinkedHashMap<>();

  @CanIgnoreReturnValue
  Fields with(String name, @Nullable Object value) {
    if (value != null) {
      values.put(name, value instanceof Number ? value.toString() : value);
    }
    return this;
  }

  @JsonValue
  Map<String, Object> values() {
    return values;
  }
}
