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
import org.jspecify.annotations.Nullable;

/**
 * An algod in follow mode. It keeps only the deltas of its last few rounds, and stops that many
 * rounds past its sync round: the first round that we still need.
 */
final class Follower implements RoundServer {
  private static final String SYNC = "/v2/ledger/sync";
  private static final int DEFAULT_LOOKBACK = 4;
  private static final Duration FIRST_ROUND_WAIT = Duration.ofSeconds(1);
  private static final Duration NEXT_ROUND_WAIT = Duration.ofMillis(25);
  private static final long UNSET = 0;

  private final RestClient rest;
  private long syncRound = UNSET;

  Follower(RestClient rest) {
    this.rest = rest;
  }

  /** Leaves the sync round as it is. */
  void checkFollowMode() {
    RestReply reply = rest.get(SYNC);
    // A follower with no sync round answers 404 too, but says why.
    if (reply.status() == 404 && !reply.message().contains("sync")) {
      throw notAFollower();
    }
  }

  @Override
  public Head head() {
    long last = RoundServer.lastRound(rest.get("/v2/status"));
    long windowEnd = syncRound + DEFAULT_LOOKBACK - 1;
    // Each commit to Kafka has a fixed cost, so gather the rounds that follow at once.
    while (syncRound != UNSET && last < windowEnd) {
      long next = last < syncRound ? awaitFirst(last) : awaitAfter(last, NEXT_ROUND_WAIT);
      if (next <= last) {
        break;
      }
      last = next;
    }
    return new Head(last, null, last, syncRound != UNSET && last >= windowEnd);
  }

  @Override
  public void release(long round) {
    // Round 0 has no delta, and a sync round of 0 would let the node run ahead.
    long needed = Math.max(1, round + 1);
    if (needed != syncRound) {
      setSyncRound(needed);
    }
  }

  @Override
  public @Nullable BlockHeader header(long round) {
    RestReply reply = rest.get("/v2/blocks/" + round + "?format=msgpack&header-only=true");
    return reply.status() == 404
        ? null
        : BlockHeader.of(new Packed(reply.bytes()).fields().get("block").fields());
  }

  @Override
  public NodeRound round(long round) {
    Packed delta = round == 0 ? Packed.NIL : delta(round);
    RestReply block = rest.get("/v2/blocks/" + round + "?format=msgpack");
    return NodeRound.fromAlgod(round, new Packed(block.bytes()), delta);
  }

  @Override
  public List<AlgorandAccount> genesis() {
    return Genesis.fromJson(rest.get("/genesis").json());
  }

  /** Silence means that the chain has no more, or that the node restarted and forgot our round. */
  private long awaitFirst(long last) {
    long next = awaitAfter(last, FIRST_ROUND_WAIT);
    if (next > last) {
      return next;
    }
    setSyncRound(syncRound);
    return awaitAfter(last, FIRST_ROUND_WAIT);
  }

  private long awaitAfter(long last, Duration patience) {
    return rest.poll("/v2/status/wait-for-block-after/" + last, patience)
        .map(RoundServer::lastRound)
        .orElse(last);
  }

  private void setSyncRound(long round) {
    RestReply reply = rest.post(SYNC + "/" + round);
    switch (reply.status()) {
      case 200 -> syncRound = round;
      case 400 -> throw lostDelta(round);
      case 404 -> throw notAFollower();
      default -> throw new NodeException(reply.toString());
    }
  }

  private Packed delta(long round) {
    String path = "/v2/deltas/" + round + "?format=msgpack";
    RestReply reply = rest.get(path);
    // Too old and too new are both 404, and a node that restarts can be behind for a moment.
    if (reply.status() == 404 && RoundServer.lastRound(rest.get("/v2/status")) >= round) {
      reply = rest.get(path);
      if (reply.status() == 404) {
        throw lostDelta(round);
      }
    }
    return new Packed(reply.bytes());
  }

  private Failure lostDelta(long round) {
    return new Failure(
        "The follower at %s no longer has the delta of round %d".formatted(provider(), round),
        "Pass a block server as --rpc, or a new follower that nothing else reads; or index into a new --data folder from a seed");
  }

  private Failure notAFollower() {
    return new Failure(
        "The algod at %s is not a follower, so it would drop deltas before they are read"
            .formatted(provider()),
        "Set EnableFollowMode to true in the config.json of a node that does not vote, or pass a block server as --rpc");
  }

  private Provider provider() {
    return rest.providers().get(0);
  }
}
