package io.chaintally.ingest.evm;

import static java.util.Objects.requireNonNull;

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
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/** Fetches receipts by block hash, and joins them to their transactions once they check out. */
record Receipts(RpcClient rpc) {
  void addTo(List<NodeBlock> blocks) {
    List<NodeBlock> filled = blocks.stream().filter(b -> !b.transactions().isEmpty()).toList();
    Iterator<List<NodeReceipt>> next = receiptsOf(filled).iterator();
    for (NodeBlock block : blocks) {
      List<EvmTransaction> transactions = block.transactions();
      List<NodeReceipt> receipts = transactions.isEmpty() ? List.of() : next.next();
      if (receipts.size() != transactions.size() || gasOf(receipts) != block.gasUsed()) {
        throw new IncompleteBlockException(block.height());
      }
      for (int i = 0; i < receipts.size(); i++) {
        transactions.get(i).setReceipt(receipts.get(i).body());
      }
    }
  }

  /** The pool knows which providers lack the method, and says so without asking them. */
  private List<List<NodeReceipt>> receiptsOf(List<NodeBlock> blocks) {
    List<Answer<List<NodeReceipt>>> answers;
    try {
      answers =
          rpc.send(
              Lists.transform(blocks, block -> Call.of("eth_getBlockReceipts", block.hash())),
              json -> JsonFields.list(json, NodeReceipt::read),
              (index, receipts) -> check(blocks.get(index), receipts));
    } catch (RefusedException e) {
      answers = Collections.nCopies(blocks.size(), new Answer<>(null, new RpcError(0, "refused")));
    }
    List<List<NodeReceipt>> receipts = new ArrayList<>();
    for (NodeBlock block : blocks) {
      Answer<List<NodeReceipt>> answer = answers.get(receipts.size());
      RpcError error = answer.error();
      // Only another provider can have one by one what has been pruned here.
      boolean oneByOne = error != null && (!error.isPruned() || rpc.providers().size() > 1);
      receipts.add(oneByOne ? byTransaction(block, answer) : answer.require(nameOf(block)));
    }
    return receipts;
  }

  private List<NodeReceipt> byTransaction(NodeBlock block, Answer<List<NodeReceipt>> byBlock) {
    List<Call> calls =
        Lists.transform(
            block.transactions(), tx -> Call.of("eth_getTransactionReceipt", Hex.of(tx.getHash())));
    List<NodeReceipt> receipts = new ArrayList<>();
    for (Answer<NodeReceipt> answer :
        rpc.send(calls, NodeReceipt::read, (index, receipt) -> check(block, index, receipt))) {
      if (answer.result() == null && requireNonNull(byBlock.error()).isPruned()) {
        return byBlock.require(nameOf(block));
      }
      receipts.add(answer.require("a receipt of block " + block.height()));
    }
    return receipts;
  }

  private static void check(NodeBlock block, List<NodeReceipt> receipts) {
    int transactions = block.transactions().size();
    long gas = gasOf(receipts);
    ByteBuffer hash = Hex.parse(block.hash());
    if (receipts.size() > transactions
        && gas == block.gasUsed()
        && receipts.stream().allMatch(receipt -> receipt.blockHash().equals(hash))) {
      // They agree with the header, so it is the block that falls short.
      return;
    }
    if (receipts.size() != transactions) {
      throw new NodeException(
          "the node sent %d receipts for the %d transactions of block %d"
              .formatted(receipts.size(), transactions, block.height()));
    }
    for (int i = 0; i < transactions; i++) {
      check(block, i, receipts.get(i));
    }
    if (gas != block.gasUsed()) {
      throw new NodeException(
          "the receipts of block %d use %d gas, and its header says %d"
              .formatted(block.height(), gas, block.gasUsed()));
    }
  }

  private static void check(NodeBlock block, int index, NodeReceipt receipt) {
    if (!receipt.blockHash().equals(Hex.parse(block.hash()))
        || !receipt.transactionHash().equals(block.transactions().get(index).getHash())) {
      throw new NodeException(
          "receipt %d of block %d belongs to another transaction or block"
              .formatted(index, block.height()));
    }
  }

  private static long gasOf(List<NodeReceipt> receipts) {
    return receipts.stream().mapToLong(receipt -> receipt.body().getGasUsed()).sum();
  }

  private static String nameOf(NodeBlock block) {
    return "the receipts of block " + block.height();
  }
}
