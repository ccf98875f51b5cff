package io.chaintally.ingest.evm;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.chaintally.avro.EvmLog;
import io.chaintally.avro.EvmTransaction;
import io.chaintally.chains.evm.Hex;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.RpcClient;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;

/** Fetches blocks with their transactions and receipts. */
record WholeBlocks(RpcClient rpc) {
  /** If the last step fails too, the next try prefers another provider's blocks. */
  <T> T fetch(long from, int count, Function<List<NodeBlock>, T> lastStep) {
    List<Call> calls =
        LongStream.range(from, from + count)
            .mapToObj(height -> Call.of("eth_getBlockByNumber", EvmNode.quantity(height), true))
            .toList();
    List<Answer<NodeBlock>> answers =
        rpc.send(
            calls,
            NodeBlock::read,
            (index, block) -> EvmNode.requireHeight(block.height(), from + index));
    List<NodeBlock> blocks = new ArrayList<>();
    for (Answer<NodeBlock> answer : answers) {
      blocks.add(answer.require("block " + (from + blocks.size())));
    }
    try {
      new Receipts(rpc).addTo(blocks);
      return lastStep.apply(blocks);
    } catch (NodeException e) {
      if (e instanceof IncompleteBlockException incomplete) {
        rpc.blame(answers.get((int) (incomplete.height() - from)), String.valueOf(e.getMessage()));
      }
      // When nothing fits a block, the block may be what is wrong.
      Streams.forEachPair(calls.stream(), answers.stream(), rpc::doubt);
      throw e;
    }
  }

  NodeBlock at(long height) {
    return fetch(height, 1, blocks -> blocks.get(0));
  }

  /** What eth_getLogs should give for one block. Receipts cost more, but can be checked. */
  List<NodeLog> logs(long height, LogFilter filter) {
    return logsOf(at(height), filter);
  }

  List<NodeLog> logs(EvmNode.Header header, LogFilter filter) {
    NodeBlock block = at(header.height());
    if (!block.hash().equals(header.hash())) {
      throw new NodeException("block %d was replaced while it was read".formatted(header.height()));
    }
    return logsOf(block, filter);
  }

  private static List<NodeLog> logsOf(NodeBlock block, LogFilter filter) {
    ByteBuffer hash = Hex.parse(block.hash());
    List<NodeLog> logs = new ArrayList<>();
    for (int index = 0; index < block.transactions().size(); index++) {
      EvmTransaction transaction = block.transactions().get(index);
      for (EvmLog log : Iterables.filter(transaction.getReceipt().getLogs(), filter::matches)) {
        logs.add(
            new NodeLog(
                block.height(),
                hash,
                block.time().getEpochSecond(),
                transaction.getHash(),
                index,
                log));
      }
    }
    return logs;
  }
}
