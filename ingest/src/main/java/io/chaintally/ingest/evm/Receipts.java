package io.chaintally.ingest.evm;

import com.google.common.collect.Lists;
import io.chaintally.avro.EvmTransaction;
import io.chaintally.chains.evm.Hex;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.RefusedException;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.ingest.rpc.RpcError;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fetches receipts by block hash, and joins them to their transactions once they check out. */
final class Receipts {
  private static final Logger LOG = LoggerFactory.getLogger(Receipts.class);

  private final RpcClient rpc;
  private final AtomicBoolean nodeHasBlockReceipts = new AtomicBoolean(true);

  Receipts(RpcClient rpc) {
    this.rpc = rpc;
  }

  void addTo(List<NodeBlock> blocks) {
    List<NodeBlock> filled = blocks.stream().filter(b -> !b.transactions().isEmpty()).toList();
    List<List<NodeReceipt>> receipts = nodeHasBlockReceipts.get() ? byBlock(filled) : null;
    if (receipts == null) {
      receipts = filled.stream().map(this::byTransaction).toList();
      // Only now, since a provider that refuses every call says nothing about this method.
      if (nodeHasBlockReceipts.getAndSet(false)) {
        LOG.info("The node lacks eth_getBlockReceipts, so receipts are fetched one by one.");
      }
    }
    Iterator<List<NodeReceipt>> next = receipts.iterator();
    for (NodeBlock block : blocks) {
      join(block, block.transactions().isEmpty() ? List.of() : next.next());
    }
  }

  /** Null if the node lacks the method. */
  private @Nullable List<List<NodeReceipt>> byBlock(List<NodeBlock> blocks) {
    List<Answer<List<NodeReceipt>>> answers;
    try {
      answers =
          rpc.send(
              Lists.transform(blocks, block -> Call.of("eth_getBlockReceipts", block.hash())),
              json -> JsonFields.list(json, NodeReceipt::read));
    } catch (RefusedException e) {
      return null;
    }
    List<List<NodeReceipt>> receipts = new ArrayList<>();
    for (int i = 0; i < blocks.size(); i++) {
      RpcError error = answers.get(i).error();
      if (error != null && (error.isUnsupported() || error.isInvalidParams())) {
        return null;
      }
      receipts.add(answers.get(i).require("the receipts of block " + blocks.get(i).height()));
    }
    return receipts;
  }

  private List<NodeReceipt> byTransaction(NodeBlock block) {
    List<Call> calls =
        Lists.transform(
            block.transactions(), tx -> Call.of("eth_getTransactionReceipt", Hex.of(tx.getHash())));
    return rpc.send(calls, NodeReceipt::read).stream()
        .map(answer -> answer.require("a receipt of block " + block.height()))
        .toList();
  }

  private static void join(NodeBlock block, List<NodeReceipt> receipts) {
    List<EvmTransaction> transactions = block.transactions();
    if (receipts.size() != transactions.size()) {
      throw new NodeException(
          "the node sent %d receipts for the %d transactions of block %d"
              .formatted(receipts.size(), transactions.size(), block.height()));
    }
    ByteBuffer blockHash = Hex.parse(block.hash());
    long gas = 0;
    for (int i = 0; i < receipts.size(); i++) {
      NodeReceipt receipt = receipts.get(i);
      if (!receipt.blockHash().equals(blockHash)
          || !receipt.transactionHash().equals(transactions.get(i).getHash())) {
        throw new NodeException(
            "receipt %d of block %d belongs to another transaction or block"
                .formatted(i, block.height()));
      }
      transactions.get(i).setReceipt(receipt.body());
      gas += receipt.body().getGasUsed();
    }
    if (gas != block.body().getGasUsed()) {
      throw new NodeException(
          "the receipts of block %d use %d gas, and its header says %d"
              .formatted(block.height(), gas, block.body().getGasUsed()));
    }
  }
}
