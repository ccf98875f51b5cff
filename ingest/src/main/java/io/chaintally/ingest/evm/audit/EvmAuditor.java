package io.chaintally.ingest.evm.audit;

import static com.google.common.collect.Comparators.max;
import static com.google.common.collect.Comparators.min;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.base.Ticker;
import com.google.common.collect.Lists;
import io.chaintally.avro.Audit;
import io.chaintally.ingest.Auditor;
import io.chaintally.ingest.Listing;
import io.chaintally.ingest.evm.BalanceReader;
import io.chaintally.ingest.evm.Question.BlockId;
import io.chaintally.ingest.evm.Suspects;
import io.chaintally.ingest.rpc.RpcError;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when to audit, so that audits stay within their share of time and of calls. */
public final class EvmAuditor implements Auditor {
  private static final Logger LOG = LoggerFactory.getLogger(EvmAuditor.class);

  /** A step in a backfill takes one part of the time, and is followed by this many. */
  private static final int BACKFILL_REST = 49;

  private static final int HEAD_REST = 4;
  private static final Duration LONGEST_HEAD_REST = Duration.ofSeconds(2);
  private static final Duration FIRST_BACKFILL_AUDIT = Duration.ofSeconds(5);

  /** Between two blocks the index catches up, which is the better time to audit. */
  private static final Duration PATIENCE_AT_THE_HEAD = Duration.ofSeconds(30);

  private static final Duration SHORTEST_STILLNESS = Duration.ofSeconds(1);
  private static final Duration LONGEST_STILLNESS = Duration.ofSeconds(15);

  private final BalanceReader reader;
  private final Listing.Source index;
  private final Suspects suspects;
  private final Pace pace;
  private final Stopwatch clock;
  private final Watchlist watchlist;
  private final Setbacks atTheHead = new Setbacks();
  private final Setbacks inBackfill = new Setbacks();
  private final SplittableRandom dice = new SplittableRandom();

  private String topHash = "";
  private Duration topSince = Duration.ZERO;
  private Duration stillFrom = Duration.ZERO;
  private Duration restUntil = Duration.ZERO;
  private Duration backfillRestUntil = FIRST_BACKFILL_AUDIT;

  /** Whether the watchlist has seen the effect of every published frame. */
  private boolean scanned;

  private boolean settled = true;

  public EvmAuditor(
      BalanceReader reader, Listing.Source index, Suspects suspects, Pace pace, Ticker ticker) {
    this.reader = reader;
    this.index = index;
    this.suspects = suspects;
    this.pace = pace;
    clock = Stopwatch.createStarted(ticker);
    watchlist = new Watchlist(suspects, pace);
  }

  @Override
  public @Nullable Audit audit(long height, String hash, boolean caughtUp) {
    Duration now = clock.elapsed();
    noteTop(hash, now);
    if (caughtUp) {
      suspects.caughtUpAt(height);
      backfillRestUntil = now.plus(PATIENCE_AT_THE_HEAD);
    }
    Setbacks setbacks = caughtUp ? atTheHead : inBackfill;
    if (settled
        || !setbacks.allowAt(now)
        || now.compareTo(caughtUp ? restUntil : max(restUntil, backfillRestUntil)) < 0) {
      return null;
    }
    boolean still = caughtUp && now.compareTo(stillFrom) >= 0;
    long callsBefore = reader.calls();
    try {
      Audit audit = step(new BlockId(height, hash), now, caughtUp, still);
      if (reader.calls() > callsBefore) {
        setbacks.clear();
      }
      scanned &= audit == null;
      settled = scanned && watchlist.isSettledAt(hash);
      return audit;
    } catch (RuntimeException e) {
      LOG.debug("An audit at block {} failed", height, e);
      if (setbacks.add(clock.elapsed(), e instanceof AuditStep.NoState) && caughtUp) {
        LOG.warn(
            "Balances cannot be audited for now: {}. Indexing goes on.",
            RpcError.printable(String.valueOf(Throwables.getRootCause(e).getMessage())));
      }
      return null;
    } finally {
      rest(now, reader.calls() - callsBefore, caughtUp, still);
    }
  }

  @Override
  public boolean isSettled() {
    return settled || atTheHead.isHopeless();
  }

  /** Includes the height itself, since the last audit of a failed ingest may have been lost. */
  @Override
  public void forgetAbove(long height) {
    watchlist.forgetFrom(height);
    topHash = "";
  }

  private void noteTop(String hash, Duration now) {
    if (!hash.equals(topHash)) {
      Duration twoBlocks = topHash.isEmpty() ? Duration.ZERO : now.minus(topSince).multipliedBy(2);
      stillFrom = now.plus(min(max(twoBlocks, SHORTEST_STILLNESS), LONGEST_STILLNESS));
      topHash = hash;
      topSince = now;
      scanned = false;
      settled = false;
    }
  }

  private @Nullable Audit step(BlockId top, Duration now, boolean caughtUp, boolean still) {
    Watch swept = watchlist.nextSweep();
    if (scanned
        && swept == null
        && !watchlist.wantsPage(now)
        && watchlist.due(top.hash(), now, still).isEmpty()) {
      return null;
    }
    Listing listing = index.current();
    if (listing == null) {
      return null;
    }
    watchlist.takeInMoves(listing);
    scanned = caughtUp;
    if (watchlist.wantsPage(now)) {
      watchlist.takeInPage(listing, now);
    }
    AuditStep step = new AuditStep(reader, listing, top, now);
    List<Watch> due = refreshed(watchlist.due(top.hash(), now, still), listing);
    if (!due.isEmpty()) {
      step.sample(due, "0x%08x".formatted(dice.nextInt()), watchlist.longestInterval());
    }
    if (swept != null) {
      step.sweep(swept, pace.holdersPerStep());
    }
    return step.finish();
  }

  /** A supply must be that of the listing's own block. */
  private List<Watch> refreshed(List<Watch> watches, Listing listing) {
    Set<String> gone = new HashSet<>(Lists.transform(watches, watch -> watch.token.id()));
    List<Watch> listed = new ArrayList<>();
    for (Listing.Token token : gone.isEmpty() ? List.<Listing.Token>of() : listing.tokens(gone)) {
      Watch watch = watchlist.watch(token);
      if (watch != null) {
        listed.add(watch);
        gone.remove(token.id());
      }
    }
    gone.forEach(watchlist::remove);
    return listed;
  }

  private void rest(Duration start, long calls, boolean caughtUp, boolean still) {
    Duration end = clock.elapsed();
    Duration took = end.minus(start);
    restUntil = start.plus(Duration.ofSeconds(calls).dividedBy(pace.callsPerSecond()));
    if (!caughtUp) {
      backfillRestUntil = end.plus(took.multipliedBy(BACKFILL_REST));
    } else if (!still) {
      restUntil = max(restUntil, end.plus(min(took.multipliedBy(HEAD_REST), LONGEST_HEAD_REST)));
    }
  }
}
