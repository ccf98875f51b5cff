package io.chaintally.wallet.book;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.chaintally.schemas.Failure;
import java.util.List;
import java.util.Optional;

/** Values as the book stores them. */
final class Stored {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Stored() {}

  static String text(Object value) {
    try {
      return JSON.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  /** From the only column of the only row, if there is one. */
  static <T> Optional<T> value(List<List<String>> rows, Class<T> type) {
    try {
      return rows.isEmpty()
          ? Optional.empty()
          : Optional.of(JSON.readValue(rows.get(0).get(0), type));
    } catch (JsonProcessingException e) {
      // The parser's message could quote a provider's key.
      throw new Failure(
          "The book has a damaged entry", "Run `refresh --all`, or restore the book from a copy");
    }
  }
}
