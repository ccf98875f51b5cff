package io.chaintally.app.explorer;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import io.chaintally.app.testing.Indexer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads the API's answers as rows of text. A field may be a path, such as event/name. */
record Asker(Indexer indexer) {
  /** Pages to the end and back again, which must give the same pages. */
  List<List<String>> all(String pathAndQuery, int limit, String... fields) {
    String path = Splitter.on('?').splitToList(pathAndQuery).get(0) + "?limit=" + limit;
    String separator = pathAndQuery.contains("?") ? "&" : "?";
    JsonNode page = indexer.get(pathAndQuery + separator + "limit=" + limit);
    List<JsonNode> pages = new ArrayList<>();
    pages.add(page);
    while (page.hasNonNull("next")) {
      assertThat(page.get("data")).hasSize(limit);
      page = indexer.get(path + "&cursor=" + page.get("next").asText());
      pages.add(page);
    }
    for (int i = pages.size() - 2; i >= 0; i--) {
      page = indexer.get(path + "&cursor=" + page.get("previous").asText());
      assertThat(page.get("data")).isEqualTo(pages.get(i).get("data"));
    }
    assertThat(page.get("previous").isNull()).isTrue();
    return pages.stream().flatMap(each -> rows(each.get("data"), fields).stream()).toList();
  }

  List<List<String>> rows(String path, String... fields) {
    return rows(indexer.get(path).get("data"), fields);
  }

  List<String> one(String path, String... fields) {
    return cells(indexer.get(path).get("data"), fields);
  }

  void assertRefused(String path, int status, String detail) {
    Indexer.Reply reply = indexer.ask(path);
    assertThat(reply.status()).as("%s gave %s", path, reply.body()).isEqualTo(status);
    assertThat(reply.body().get("detail").asText()).contains(detail);
  }

  static List<List<String>> rows(JsonNode list, String... fields) {
    return list.valueStream().map(row -> cells(row, fields)).toList();
  }

  static List<String> cells(JsonNode object, String... fields) {
    return Stream.of(fields).map(field -> object.at("/" + field).asText("null")).toList();
  }

  static List<String> row(Object... cells) {
    return Stream.of(cells).map(String::valueOf).toList();
  }
}
