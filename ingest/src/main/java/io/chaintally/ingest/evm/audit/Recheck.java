package io.chaintally.ingest.evm.audit;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Futures;
import io.chaintally.avro.Audit;
import io.chaintally.ingest.Auditor;
import io.chaintally.ingest.evm.SecondFetch;
import io.chaintally.ingest.rpc.RpcError;
import io.chaintally.schemas.LostRecords;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Audits for the token scopes, where a provider's gap looks like a token's fault. The logs of each
 * token that becomes unreliable are fetched again in the background. If some were missed, it throws
 * {@link LostRecords}, so that the network is indexed again from there.
 */
public final class Recheck implements Auditor {
  private static final Logger LOG = LoggerFactory.getLogger(Recheck.class);
  private static final int CONTRACTS_AT_ONCE = 500;
  private static final int REWINDS_FOR_ONE_BLOCK = 3;
  private static final Duration REST_AT_THE_HEAD = Duration.ofSeconds(1);
  private static final Duration REST_IN_BACKFILL = Duration.ofSeconds(10);

  /**
   * How one round ended.
   *
   * @param sequence up to which it took in the doubted tokens
   */
  private record Outcome(long sequence, @Nullable Long missed) {}

  private final Auditor audits;
  private final Supplier<@Nullable History> index;
  private final Supplier<SecondFetch> secondFetch;
  private final Multiset<Long> rewinds;
  private final Setbacks setbacks = new Setbacks();
  private final Stopwatch clock = Stopwatch.createStarted();
  private @Nullable FutureTask<Outcome> round;
  private long checkedSequence;
  private Duration lastRound = Duration.ZERO;
  private String topHash = "";

  /** Whether no frame was published since a round began that saw all earlier ones. */
  private boolean upToDate;

  /**
   * Adds the second fetch to a network's audits.
   *
   * @param rewinds the blocks that were missed so far, which outlive an auditor
   */
  public Recheck(
      Auditor audits,
      Supplier<@Nullable History> index,
      Supplier<SecondFetch> secondFetch,
      Multiset<Long> rewinds) {
    this.audits = audits;
    this.index = index;
    this.secondFetch = secondFetch;
    this.rewinds = rewinds;
  }

  @Override
  public @Nullable Audit audit(long height, String hash, boolean caughtUp) {
    if (round != null && round.isDone()) {
      finish(round);
    }
    Audit audit = audits.audit(height, hash, caughtUp);
    upToDate &= audit == null && hash.equals(topHash);
    topHash = hash;
    Duration now = clock.elapsed();
    boolean rested =
        now.minus(lastRound).compareTo(caughtUp ? REST_AT_THE_HEAD : REST_IN_BACKFILL) >= 0;
    if (round == null && !upToDate && audit == null && rested && setbacks.allowAt(now)) {
      long after = checkedSequence;
      round = new FutureTask<>(() -> check(after));
      Thread thread = new Thread(round, "fetch-again");
      thread.setDaemon(true);
      thread.start();
      upToDate = caughtUp;
      lastRound = now;
    }
    return audit;
  }

  @Override
  public boolean isSettled() {
    return audits.isSettled() && ((upToDate && round == null) || setbacks.isHopeless());
  }

  @Override
  public void forgetAbove(long height) {
    audits.forgetAbove(height);
    upToDate = false;
  }

  private Outcome check(long after) {
    History stored = index.get();
    if (stored == null) {
      return new Outcome(after, null);
    }
    for (List<History.Doubted> some :
        Lists.partition(stored.doubtedAfter(after), CONTRACTS_AT_ONCE)) {
      Long missed = secondFetch.get().firstMissed(some, stored);
      if (missed != null) {
        return new Outcome(stored.sequence(), missed);
      }
    }
    return new Outcome(stored.sequence(), null);
  }

  private void finish(FutureTask<Outcome> done) {
    round = null;
    Outcome outcome;
    try {
      outcome = requireNonNull(Futures.getDone(done));
    } catch (ExecutionException e) {
      upToDate = false;
      if (setbacks.add(clock.elapsed(), false)) {
        LOG.warn(
            "The logs of unreliable tokens cannot be fetched again for now: {}. Indexing goes on.",
            RpcError.printable(String.valueOf(Throwables.getRootCause(e).getMessage())));
      }
      return;
    }
    setbacks.clear();
    Long missed = outcome.missed();
    if (missed != null) {
      String evidence = "A provider left out logs of block " + missed;
      if (rewinds.add(missed, 1) < REWINDS_FOR_ONE_BLOCK) {
        throw new LostRecords(evidence, missed - 1);
      }
      LOG.warn(
          "{} each time. Their tokens stay unreliable: index again from another provider.",
          evidence);
    }
    checkedSequence = outcome.sequence();
  }
}
