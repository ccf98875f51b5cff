package io.chaintally.ingest.rpc;

import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Picks a provider by its recent latency, failures and load. */
final class Choice {
  private static final double SLOW_FACTOR = 10;
  private static final double SLOW_MARGIN_MILLIS = 250;

  private Choice() {}

  /** Null if those worth asking are full: waiting for one beats asking a bad one. */
  static @Nullable Member among(List<Member> usable, Question<?> question, Priority priority) {
    List<Member> able = preferring(usable, member -> !member.gaps().isTooWide(question.span()));
    List<Member> fit = preferring(able, member -> !question.shuns(member));
    if (priority == Priority.BACKGROUND) {
      for (Member member : fit) {
        if (member.isDueAProbe()) {
          return member;
        }
      }
    }
    List<Member> sound = preferring(fit, member -> !member.isFailing());
    double quickest = sound.stream().mapToDouble(Member::latencyMillis).min().orElseThrow();
    return sound.stream()
        .filter(member -> member.latencyMillis() <= SLOW_FACTOR * quickest + SLOW_MARGIN_MILLIS)
        .filter(member -> member.hasRoomFor(priority))
        .min(Comparator.comparingDouble(Member::cost))
        .orElse(null);
  }

  private static List<Member> preferring(List<Member> members, Predicate<Member> better) {
    List<Member> preferred = members.stream().filter(better).toList();
    return preferred.isEmpty() ? members : preferred;
  }
}
