package io.chaintally.api.etherscan;

import io.chaintally.api.Finder;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.explorer.Logs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The topics that a log must have. Those that {@code or} joins form a group, and a log has to match
 * one topic of each group.
 */
record TopicFilter(List<Map<Integer, String>> groups) {
  static TopicFilter of(Arguments arguments) {
    List<Map<Integer, String>> groups = new ArrayList<>();
    for (int place = 0; place < Logs.TOPICS; place++) {
      String topic = arguments.optional("topic" + place, Logs::topic);
      if (topic != null) {
        groupFor(place, groups, arguments).put(place, topic);
      }
    }
    return new TopicFilter(groups);
  }

  private static Map<Integer, String> groupFor(
      int place, List<Map<Integer, String>> groups, Arguments arguments) {
    Set<Integer> alternatives = new TreeSet<>();
    for (Map<Integer, String> group : groups) {
      for (int earlier : group.keySet()) {
        if (arguments
            .choice("topic%d_%d_opr".formatted(earlier, place), "and", "or")
            .equals("or")) {
          alternatives.add(earlier);
        }
      }
    }
    if (alternatives.isEmpty()) {
      Map<Integer, String> own = new TreeMap<>();
      groups.add(own);
      return own;
    }
    return groups.stream()
        .filter(group -> group.keySet().equals(alternatives))
        .findFirst()
        .orElseThrow(
            () ->
                Problem.badParameter(
                    "topic" + place,
                    "its operators are ambiguous. Give or for each pair of topics that are alternatives"));
  }

  Finder finder(Reading reading, @Nullable String address) {
    Map<Integer, String> required = new TreeMap<>();
    groups.stream().filter(group -> group.size() == 1).forEach(required::putAll);
    Finder finder = Logs.finder(reading, address, required);
    for (Map<Integer, String> group : groups) {
      if (group.size() > 1) {
        finder.sift(
            group.entrySet().stream()
                .map(topic -> Logs.hasTopic(finder, topic.getKey(), topic.getValue()))
                .collect(Collectors.joining(" OR ")));
      }
    }
    return finder;
  }
}
