package io.chaintally.simnode.evm;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The addresses and topics that eth_getLogs asks for. An empty set allows any. */
record LogFilter(Set<String> addresses, List<Set<String>> topics) {
  static LogFilter of(JsonNode filter) {
    return new LogFilter(
        choices(filter.path("address")),
        filter.path("topics").valueStream().map(LogFilter::choices).toList());
  }

  boolean matches(Log log) {
    List<String> actual = log.shortTopics();
    if (!allows(addresses, log.address()) || topics.size() > actual.size()) {
      return false;
    }
    return IntStream.range(0, topics.size())
        .allMatch(i -> allows(topics.get(i), Hex.words(actual.get(i))));
  }

  private static boolean allows(Set<String> choices, String value) {
    return choices.isEmpty() || choices.contains(value);
  }

  private static Set<String> choices(JsonNode oneOrMany) {
    return (oneOrMany.isArray() ? oneOrMany.valueStream() : Stream.of(oneOrMany))
        .filter(JsonNode::isTextual)
        .map(value -> value.asText().toLowerCase(Locale.ROOT))
        .collect(Collectors.toSet());
  }
}
