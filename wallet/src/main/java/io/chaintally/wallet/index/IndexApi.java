package io.chaintally.wallet.index;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The HTTP API of one indexed network. */
public interface IndexApi {
  int PAGE = 1000;

  /** The answer to a path under the network's prefix. Throws {@link Failure} for any error. */
  JsonNode get(Map<String, ?> parameters, String... path);

  /** Whether the index is sure to be as it was at that moment. Asks nothing. */
  boolean isUnchangedSince(Instant moment);

  default JsonNode data(String... path) {
    return get(Map.of(), path).path("data");
  }

  /** Visits a list's rows, page by page, for as long as the visitor returns true. */
  default void visit(Map<String, ?> parameters, Predicate<JsonNode> visitor, String... path) {
    Map<String, Object> next = new HashMap<>(parameters);
    next.put("limit", PAGE);
    while (true) {
      JsonNode page = get(next, path);
      for (JsonNode row : page.path("data")) {
        if (!visitor.test(row)) {
          return;
        }
      }
      if (!page.hasNonNull("next")) {
        return;
      }
      next = Map.of("cursor", page.path("next").asText(), "limit", PAGE);
    }
  }

  default List<JsonNode> all(Map<String, ?> parameters, String... path) {
    List<JsonNode> rows = new ArrayList<>();
    visit(parameters, rows::add, path);
    return rows;
  }
}
