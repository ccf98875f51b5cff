package io.chaintally.ingest.rpc;

import static java.util.Objects.requireNonNull;

import io.chaintally.ingest.NodeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Asks every provider for its head, and follows the highest. Any other may be stuck on an orphaned
 * branch, so it is asked by height only for blocks that it holds to be final.
 */
public final class Heads {
  private static final Duration GRACE = Duration.ofMillis(50);
  private static final Duration FIRST_GRACE = Duration.ofSeconds(2);
  private static final Duration MEMORY = Duration.ofSeconds(10);

  private static final class Watch {
    final Member member;
    final Supplier<Tip> reader;
    boolean running;
    boolean polled;
    @Nullable Tip tip;
    Deadline expiry = Deadline.now();

    Watch(Member member, Supplier<Tip> reader) {
      this.member = member;
      this.reader = reader;
    }

    /** A tip outlives a failed poll, so that the head does not fall back for a moment. */
    @Nullable Tip currentTip() {
      return expiry.hasPassed() || member.isOnWrongChain() ? null : tip;
    }
  }

  private final ProviderPool pool;
  private final List<Watch> watches;
  private @Nullable Watch leader;
  private @Nullable Tip last;
  private long answers;
  private RuntimeException failure = new NodeException("no provider serves this chain");

  Heads(ProviderPool pool, Function<Route, Supplier<Tip>> readers) {
    this.pool = pool;
    watches =
        pool.members().stream()
            .map(one -> new Watch(one, readers.apply(new Route(Priority.HEAD, one, false))))
            .toList();
  }

  /** Does not wait for a slow provider once another has answered: its answer counts next time. */
  public synchronized Tip best() {
    long before = answers;
    boolean first = leader == null || leader.member.isOnWrongChain();
    List<Watch> awaited = new ArrayList<>();
    for (Watch watch : watches) {
      if (!watch.running && !watch.member.isOnWrongChain()) {
        if (watch.member.isReady() && (first || watch.currentTip() != null || !watch.polled)) {
          awaited.add(watch);
        }
        pool.inBackground(() -> poll(watch));
        watch.running = true;
      }
    }
    pool.identities().startDueChecks();
    awaitUntil(() -> answers > before || watches.stream().noneMatch(watch -> watch.running));
    if (answers == before) {
      throw failure;
    }
    Deadline grace = Deadline.in(first ? FIRST_GRACE : GRACE);
    awaitUntil(() -> grace.hasPassed() || awaited.stream().noneMatch(watch -> watch.running));
    return elect(first ? null : last);
  }

  private Tip elect(@Nullable Tip previous) {
    Map<Watch, Tip> tips = new LinkedHashMap<>();
    for (Watch watch : watches) {
      Tip tip = watch.currentTip();
      if (tip != null) {
        tips.put(watch, tip);
      }
    }
    // Of rivals at one height the leader stays, or each poll could be a reorganisation.
    Map.Entry<Watch, Tip> winner =
        tips.entrySet().stream()
            .max(
                Comparator.<Map.Entry<Watch, Tip>>comparingLong(one -> one.getValue().height())
                    .thenComparing(one -> one.getKey().equals(leader)))
            .orElseThrow(() -> failure);
    Tip best = winner.getValue();
    boolean advanced = previous != null && best.height() >= previous.height();
    long finalHeight = advanced ? requireNonNull(previous).finalHeight() : -1;
    // A provider that has the head of the poll before is merely a moment late.
    long recent = advanced ? requireNonNull(previous).height() : best.height();
    for (Watch watch : watches) {
      Tip tip = tips.get(watch);
      if (tip == null) {
        watch.member.place(Question.ANY_HEIGHT, false);
      } else if (tip.isSameBlockAs(best)) {
        watch.member.place(Long.MAX_VALUE, false);
        finalHeight = Math.max(finalHeight, tip.finalHeight());
      } else {
        watch.member.place(tip.finalHeight(), tip.height() < recent);
      }
    }
    leader = winner.getKey();
    last = new Tip(best.height(), best.hash(), finalHeight);
    return last;
  }

  private void poll(Watch watch) {
    try {
      finish(watch, watch.reader.get(), null);
    } catch (RuntimeException e) {
      finish(watch, null, e);
    }
  }

  private synchronized void finish(Watch watch, @Nullable Tip tip, @Nullable RuntimeException e) {
    watch.running = false;
    watch.polled = true;
    if (e == null) {
      watch.tip = tip;
      watch.expiry = Deadline.in(MEMORY);
      answers++;
    } else {
      failure = e;
      if (!watch.member.isReady()) {
        watch.tip = null;
      }
    }
    notifyAll();
  }

  private synchronized void awaitUntil(BooleanSupplier condition) {
    try {
      while (!condition.getAsBoolean()) {
        wait(10);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new NodeException("interrupted", e);
    }
  }
}
