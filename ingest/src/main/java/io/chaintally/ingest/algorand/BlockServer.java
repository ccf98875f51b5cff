package io.chaintally.ingest.algorand;

import io.chaintally.avro.AlgorandAccount;
import io.chaintally.ingest.ChainSource.Head;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.ingest.rpc.RestClient;
import io.chaintally.ingest.rpc.Tip;
import io.chaintally.schemas.Failure;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Nodely's block server: it stores every round with its delta, and serves them in any order. */
final class BlockServer implements RoundServer {
  static final String GENESIS = "/n2/conduit/genesis";

  static final String ROUND = "/n2/conduit/blockdata/";
  static final int MISSING = 400;

  private final RestClient rest;
  private final Supplier<Tip> tips;
  private final AtomicLong released;
  private volatile long newest;

  private BlockServer(RestClient rest, Supplier<Tip> tips, AtomicLong released) {
    this.rest = rest;
    this.tips = tips;
    this.released = released;
  }

  /** All of a pool's providers, of which the furthest gives the head. */
  static BlockServer pooled(RestClient rest) {
    AtomicLong released = new AtomicLong();
    return new BlockServer(
        rest, rest.heads(one -> new NewestRound(one, released::get))::best, released);
  }

  /** The one provider that this view asks. */
  static BlockServer alone(RestClient one) {
    AtomicLong released = new AtomicLong();
    return new BlockServer(one, new NewestRound(one, released::get), released);
  }

  @Override
  public Head head() {
    newest = tips.get().height();
    return new Head(newest, null, newest, false);
  }

  @Override
  public void release(long round) {
    released.set(Math.max(0, round));
  }

  @Override
  public @Nullable BlockHeader header(long round) {
    return rest.at(Priority.HEAD)
        .reaching(round)
        .find(
            ROUND + round,
            MISSING,
            reply -> BlockHeader.of(new Packed(reply.bytes()).fields().get("block").fields()))
        .orElse(null);
  }

  @Override
  public NodeRound round(long round) {
    return rest.at(round >= newest ? Priority.HEAD : Priority.BACKGROUND)
        .reaching(round)
        .find(
            ROUND + round,
            MISSING,
            reply -> NodeRound.fromBlockServer(round, new Packed(reply.bytes())))
        .orElseThrow(
            () ->
                round < newest
                    ? new Failure(
                        "The block server lacks round " + round,
                        "Pass one that has it, or start later from a seed")
                    : new NodeException("the block server lacks round " + round));
  }

  @Override
  public List<AlgorandAccount> genesis() {
    return rest.get(GENESIS, reply -> Genesis.fromMsgpack(new Packed(reply.bytes())));
  }
}
