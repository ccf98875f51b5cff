package io.chaintally.ingest.algorand;

import io.chaintally.avro.AlgorandRound;
import io.chaintally.avro.Frame;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.SourceBlock;
import java.util.List;

/** A block and its delta, checked against each other. */
record NodeRound(BlockHeader header, AlgorandRound body) {
  /** From algod's two answers. Round 0 has no delta, and its accounts are left to the caller. */
  static NodeRound fromAlgod(long round, Packed blockAnswer, Packed delta) {
    Fields block = blockAnswer.fields().get("block").fields();
    return read(round, BlockHeader.of(block), block.get("txns"), delta);
  }

  static NodeRound fromBlockServer(long round, Packed answer) {
    Fields parts = answer.fields();
    return read(
        round,
        BlockHeader.of(parts.get("block").fields()),
        parts.get("payset"),
        parts.get("delta"));
  }

  private static NodeRound read(long round, BlockHeader header, Packed payset, Packed packedDelta) {
    if (header.round() != round) {
      throw new NodeException("the node sent block %d for %d".formatted(header.round(), round));
    }
    AlgorandRound body = header.describe();
    if (round == 0) {
      body.setAccounts(List.of());
      body.setHoldings(List.of());
      body.setAssets(List.of());
      body.setTransactions(List.of());
      return new NodeRound(header, body);
    }
    Delta delta = new Delta(packedDelta);
    if (packedDelta.isNil() || !delta.header().hash().equals(header.hash())) {
      throw new NodeException("the node did not send the delta of block " + round);
    }
    delta.addTo(body);
    body.setTransactions(Transactions.read(header, payset.items(), delta.transactionIds()));
    return new NodeRound(header, body);
  }

  SourceBlock toSourceBlock() {
    Frame frame = new Frame();
    frame.setParentHash(header.parentHash());
    frame.setTime(header.time().toString());
    frame.setAlgorand(body);
    return new SourceBlock(header.round(), header.hash(), frame);
  }
}
