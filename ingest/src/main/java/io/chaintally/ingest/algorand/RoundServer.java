package io.chaintally.ingest.algorand;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.avro.AlgorandAccount;
import io.chaintally.ingest.ChainSource.Head;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.RestReply;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A kind of node that serves blocks with their deltas. */
interface RoundServer {
  /** The newest round. It waits a moment if there is none above those released. */
  Head head();

  /** Lets the node drop the deltas up to this round. */
  void release(long round);

  /** Null if the node lacks the block. */
  @Nullable BlockHeader header(long round);

  /** A round up to the head. Called from several threads. */
  NodeRound round(long round);

  List<AlgorandAccount> genesis();

  /** Any header, for the network that it names. */
  default BlockHeader anyHeader() {
    BlockHeader first = header(0);
    BlockHeader header = first != null ? first : header(head().height());
    if (header == null) {
      throw new NodeException("the node has no block");
    }
    return header;
  }

  static long lastRound(RestReply status) {
    JsonNode round = status.json().path("last-round");
    if (!round.isIntegralNumber()) {
      throw new NodeException("the node's status has no last round");
    }
    return round.asLong();
  }
}
