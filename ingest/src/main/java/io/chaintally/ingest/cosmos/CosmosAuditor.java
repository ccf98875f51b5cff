package io.chaintally.ingest.cosmos;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import io.chaintally.avro.Audit;
import io.chaintally.ingest.Auditor;
import io.chaintally.ingest.Listing;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.ingest.rpc.RpcError;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sweeps the index again and again, within a share of the time, for changes that had no event. */
public final class CosmosAuditor implements Auditor {
  private static final Logger LOG = LoggerFactory.getLogger(CosmosAuditor.class);

  /** No block is published meanwhile. */
  private static final Duration TURN = Duration.ofMillis(300);

  /** A turn is followed by a rest this many times as long. */
  private static final int BACKFILL_REST = 49;

  private static final int HEAD_REST = 9;
  private static final Duration SHORTEST_BACKFILL_REST = Duration.ofSeconds(5);
  private static final Duration REST_AFTER_FAILURE = Duration.ofSeconds(1);
  private static final int FAILURES_TO_GIVE_UP = 5;

  private final ChainState state;
  private final Listing.Source index;
  private final Duration betweenSweeps;
  private final Stopwatch clock = Stopwatch.createStarted();
  private @Nullable Sweep sweep;
  private long sweptFrom = -1;
  private boolean hasCaughtUp;
  private boolean settled;
  private int failures;
  private Duration restUntil = Duration.ZERO;
  private Duration backfillRestUntil = SHORTEST_BACKFILL_REST;

  public CosmosAuditor(RpcClient rpc, Listing.Source index) {
    state = new ChainState(rpc);
    this.index = index;
    betweenSweeps =
        rpc.providers().stream().allMatch(Provider::isLocal)
            ? Duration.ofSeconds(15)
            : Duration.ofMinutes(10);
  }

  @Override
  public @Nullable Audit audit(long height, String hash, boolean caughtUp) {
    if (caughtUp && !hasCaughtUp) {
      // What a sweep saw during the backfill says nothing of the blocks since.
      hasCaughtUp = true;
      sweep = null;
      sweptFrom = -1;
      restUntil = Duration.ZERO;
    }
    Duration start = clock.elapsed();
    if ((sweep == null && height == sweptFrom)
        || start.compareTo(caughtUp ? restUntil : Comparators.max(restUntil, backfillRestUntil))
            < 0) {
      return null;
    }
    Audit audit = new Audit(new ArrayList<>(), new ArrayList<>(), List.of());
    Duration rest;
    try {
      rest = takeTurn(height, audit, start.plus(TURN));
      failures = 0;
    } catch (RuntimeException e) {
      rest = noteFailure(e);
    }
    Duration end = clock.elapsed();
    Duration took = end.minus(start);
    restUntil =
        end.plus(Comparators.max(rest, settled ? took.multipliedBy(HEAD_REST) : Duration.ZERO));
    backfillRestUntil =
        end.plus(Comparators.max(SHORTEST_BACKFILL_REST, took.multipliedBy(BACKFILL_REST)));
    return audit.getReadings().isEmpty() && audit.getDoubts().isEmpty() ? null : audit;
  }

  /** From the end of the first sweep after the backfill. */
  @Override
  public boolean isSettled() {
    return settled;
  }

  /** Returns the least rest. */
  private Duration takeTurn(long height, Audit audit, Duration until) {
    Listing listing = index.current();
    if (listing == null) {
      return Duration.ZERO;
    }
    if (sweep == null) {
      sweep = new Sweep(state);
      sweptFrom = listing.height();
    }
    do {
      sweep.step(listing, height, audit);
    } while (!sweep.isDone() && clock.elapsed().compareTo(until) < 0);
    if (!sweep.isDone()) {
      return Duration.ZERO;
    }
    sweep = null;
    settled = hasCaughtUp;
    return betweenSweeps;
  }

  private Duration noteFailure(RuntimeException e) {
    LOG.debug("An audit failed", e);
    if (++failures < FAILURES_TO_GIVE_UP && !(e instanceof NoState)) {
      return REST_AFTER_FAILURE;
    }
    if (hasCaughtUp && (!settled || failures == FAILURES_TO_GIVE_UP)) {
      LOG.warn(
          "Balances cannot be audited for now: {}. Indexing goes on.",
          RpcError.printable(String.valueOf(Throwables.getRootCause(e).getMessage())));
      settled = true;
    }
    return betweenSweeps;
  }
}
