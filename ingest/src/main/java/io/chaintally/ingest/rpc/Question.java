package io.chaintally.ingest.rpc;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One call or path on its way through the providers, and what they have said to it. */
final class Question<T> {
  /** For a question that names its block by hash, or names none. */
  static final long ANY_HEIGHT = -1;

  private static final int INTERNAL_ERRORS_TO_BELIEVE = 3;

  /**
   * How a question ended.
   *
   * @param unanimous false if it has no answer, and a provider was not asked that may have one
   */
  record Outcome<T>(Verdict<T> verdict, Member member, boolean unanimous) {}

  private final Object key;
  private final String method;
  private final long height;
  private final long span;
  private final Map<Member, Verdict<T>> declined = new LinkedHashMap<>();
  private final Set<Member> failed = new HashSet<>();
  private final Multiset<Member> internalErrors = HashMultiset.create();
  private @Nullable Outcome<T> outcome;

  /**
   * @param key equal for equal questions
   * @param method what a provider can lack as a whole
   */
  Question(Object key, String method, long height) {
    this(key, method, height, 0);
  }

  Question(Object key, String method, long height, long span) {
    this.span = span;
    this.key = key;
    this.method = method;
    this.height = height;
  }

  Object key() {
    return key;
  }

  String method() {
    return method;
  }

  long span() {
    return span;
  }

  boolean isOpen() {
    return outcome == null;
  }

  Outcome<T> outcome() {
    return requireNonNull(outcome);
  }

  boolean isRetry() {
    return !failed.isEmpty();
  }

  boolean hasFailedAt(Member member) {
    return failed.contains(member);
  }

  boolean mayGoTo(Member member) {
    return !declined.containsKey(member) && member.reach() >= height;
  }

  /** Whether another provider is the better choice, if there is one. */
  boolean shuns(Member member) {
    return hasFailedAt(member)
        || member.gaps().makeDoubtful(this)
        || (height == ANY_HEIGHT && member.isBehind());
  }

  void failAt(Member member) {
    failed.add(member);
  }

  /** Returns whether the provider has now said so often enough to be believed. */
  boolean countInternalErrorOf(Member member) {
    return internalErrors.add(member, 1) + 1 >= INTERNAL_ERRORS_TO_BELIEVE;
  }

  void decline(Member member, Verdict<T> verdict) {
    declined.put(member, verdict);
  }

  void answer(Member member, Verdict<T> verdict) {
    outcome = new Outcome<>(verdict, member, true);
    declined.forEach(
        (other, said) -> {
          switch (said.kind()) {
            case ABSENT, UNSURE -> other.blame(said.why());
            case PRUNED -> other.gaps().notePruned(method);
            default -> {}
          }
        });
  }

  /** Ends it with the most telling refusal, if no provider is left that is worth waiting for. */
  void giveUpUnlessAnyOf(List<Member> members) {
    if (declined.isEmpty() || members.stream().anyMatch(one -> mayGoTo(one) && !one.isGone())) {
      return;
    }
    Map.Entry<Member, Verdict<T>> best =
        Collections.min(declined.entrySet(), Comparator.comparing(said -> said.getValue().kind()));
    boolean unanimous =
        members.stream().allMatch(one -> declined.containsKey(one) || one.isOnWrongChain());
    outcome = new Outcome<>(best.getValue(), best.getKey(), unanimous);
  }
}
