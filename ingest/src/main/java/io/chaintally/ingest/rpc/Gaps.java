package io.chaintally.ingest.rpc;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one provider was seen to lack. It is forgotten in time, so that it is tried again. */
final class Gaps {
  private static final IntervalFunction PROBE_AFTER =
      IntervalFunction.ofExponentialBackoff(Duration.ofSeconds(1), 2, Duration.ofMinutes(10));

  private record Lack(Verdict<?> verdict, int times, Deadline probe) {}

  private final Map<String, Lack> methods = new HashMap<>();
  private final Cache<String, Boolean> pruned = expiring(Duration.ofSeconds(10));
  private final Cache<Object, Boolean> doubted = expiring(Duration.ofMinutes(1));

  private long refusedSpan;
  private Deadline spanProbe = Deadline.now();

  /** Returns whether this is news. */
  synchronized boolean noteLacking(String method, Verdict<?> verdict) {
    Lack before = methods.get(method);
    if (before == null || before.probe().hasPassed()) {
      int times = before == null ? 1 : before.times() + 1;
      methods.put(method, new Lack(verdict, times, Deadline.inMillis(PROBE_AFTER.apply(times))));
    }
    return before == null;
  }

  synchronized void noteServed(String method) {
    methods.remove(method);
  }

  /** What the provider would say to the method. Null if it has it, or if it is time to try. */
  @SuppressWarnings("unchecked") // Such a verdict holds an error, and never a result.
  synchronized <T> @Nullable Verdict<T> lack(String method) {
    Lack lack = methods.get(method);
    return lack == null || lack.probe().hasPassed() ? null : (Verdict<T>) lack.verdict();
  }

  synchronized void noteTooWide(long span) {
    refusedSpan = spanProbe.hasPassed() ? span : Math.min(span, refusedSpan);
    spanProbe = Deadline.in(Duration.ofSeconds(30));
  }

  void notePruned(String method) {
    pruned.put(method, true);
  }

  void doubt(Object questionKey) {
    doubted.put(questionKey, true);
  }

  synchronized boolean isTooWide(long span) {
    return span >= refusedSpan && !spanProbe.hasPassed();
  }

  boolean makeDoubtful(Question<?> question) {
    return pruned.getIfPresent(question.method()) != null
        || doubted.getIfPresent(question.key()) != null;
  }

  private static <K> Cache<K, Boolean> expiring(Duration life) {
    return Caffeine.newBuilder().expireAfterWrite(life).maximumSize(10_000).build();
  }
}
