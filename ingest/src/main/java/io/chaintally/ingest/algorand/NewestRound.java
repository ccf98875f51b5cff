package io.chaintally.ingest.algorand;

import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RestClient;
import io.chaintally.ingest.rpc.RestReply;
import io.chaintally.ingest.rpc.Tip;
import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Finds one block server's newest round. */
final class NewestRound implements Supplier<Tip> {
  private static final long BEYOND_ANY_CHAIN = 1L << 40;
  private static final Duration FIRST_ROUND_WAIT = Duration.ofSeconds(1);

  private final RestClient rest;
  private final LongSupplier released;
  private final Duration probeWait;
  private long newest;

  /**
   * @param released the last round that is no longer needed; a search waits until it is the newest
   */
  NewestRound(RestClient rest, LongSupplier released) {
    this.rest = rest;
    this.released = released;
    probeWait = Provider.pollInterval(rest.providers());
  }

  @Override
  public Tip get() {
    RestReply status = rest.get("/v2/status");
    if (status.status() != 404) {
      newest = RoundServer.lastRound(status);
    } else if (released.getAsLong() >= newest
        && has(newest + 1, FIRST_ROUND_WAIT.plus(probeWait))) {
      newest = search(newest + 1);
    }
    return new Tip(newest, null, newest);
  }

  /**
   * The open-source server has no status, and shows a future round only by not answering. A slow
   * answer makes the result too low, which the next search mends.
   */
  private long search(long known) {
    long low = known;
    long step = 1;
    for (; has(low + step, probeWait); step *= 2) {
      low += step;
      if (low > BEYOND_ANY_CHAIN) {
        throw new NodeException("the block server neither has a status nor waits for new rounds");
      }
    }
    for (step /= 2; step > 0; step /= 2) {
      if (has(low + step, probeWait)) {
        low += step;
      }
    }
    return low;
  }

  private boolean has(long round, Duration patience) {
    Optional<RestReply> reply = rest.poll(BlockServer.ROUND + round, patience);
    // A round that it lacks and does not wait for lies before its first.
    if (reply.isPresent() && !reply.get().isOk() && reply.get().status() != BlockServer.MISSING) {
      throw new NodeException(reply.get().toString());
    }
    return reply.isPresent();
  }
}
