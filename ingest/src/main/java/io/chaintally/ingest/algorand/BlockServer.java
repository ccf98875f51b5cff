package io.chaintally.ingest.algorand;

import io.chaintally.avro.AlgorandAccount;
import io.chaintally.ingest.ChainSource.Head;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RestClient;
import io.chaintally.ingest.rpc.RestReply;
import io.chaintally.schemas.Failure;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Nodely's block server: it stores every round with its delta, and serves them in any order. */
final class BlockServer implements RoundServer {
  static final String GENESIS = "/n2/conduit/genesis";

  private static final String ROUND = "/n2/conduit/blockdata/";
  private static final int MISSING = 400;
  private static final long BEYOND_ANY_CHAIN = 1L << 40;
  private static final Duration FIRST_ROUND_WAIT = Duration.ofSeconds(1);

  private final RestClient rest;
  private final Duration probeWait;
  private volatile long newest;
  private long released;

  BlockServer(RestClient rest) {
    this.rest = rest;
    probeWait = Provider.pollInterval(rest.providers());
  }

  @Override
  public Head head() {
    RestReply status = rest.get("/v2/status");
    if (status.status() != 404) {
      newest = RoundServer.lastRound(status);
    } else if (released >= newest && has(newest + 1, FIRST_ROUND_WAIT.plus(probeWait))) {
      newest = search(newest + 1);
    }
    return new Head(newest, null, newest, false);
  }

  @Override
  public void release(long round) {
    released = Math.max(0, round);
  }

  @Override
  public @Nullable BlockHeader header(long round) {
    RestReply reply = rest.get(ROUND + round);
    return reply.status() == MISSING
        ? null
        : BlockHeader.of(new Packed(reply.bytes()).fields().get("block").fields());
  }

  @Override
  public NodeRound round(long round) {
    return rest.get(
        ROUND + round,
        reply -> {
          if (reply.status() == MISSING && round < newest && rest.providers().size() == 1) {
            throw new Failure(
                "The block server lacks round %d: %s".formatted(round, reply),
                "Pass one that has it, or start later from a seed");
          }
          return NodeRound.fromBlockServer(round, new Packed(reply.bytes()));
        });
  }

  @Override
  public List<AlgorandAccount> genesis() {
    return rest.get(GENESIS, reply -> Genesis.fromMsgpack(new Packed(reply.bytes())));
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
    Optional<RestReply> reply = rest.poll(ROUND + round, patience);
    // A round that it lacks and does not wait for lies before its first.
    if (reply.isPresent() && !reply.get().isOk() && reply.get().status() != MISSING) {
      throw new NodeException(reply.get().toString());
    }
    return reply.isPresent();
  }
}
