package io.chaintally.ingest.evm;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.chaintally.avro.EvmContract;
import io.chaintally.avro.EvmTokenLogs;
import io.chaintally.chains.evm.Hex;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.RpcClient;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * For a node without old state: shows a token to be new by the receipt of its first transfer, which
 * is often the mint in its constructor. The full scope has all receipts anyway.
 */
final class Deployments {
  private final RpcClient rpc;

  /** The lowest height, because blocks are fetched out of order. */
  private final Cache<ByteBuffer, Long> firstSeen =
      Caffeine.newBuilder().maximumSize(100_000).build();

  Deployments(RpcClient rpc) {
    this.rpc = rpc;
  }

  /** The blocks must be in order, with their contracts. */
  void addTo(List<NodeBlock> blocks) {
    List<EvmTokenLogs> firsts = new ArrayList<>();
    for (NodeBlock block : blocks) {
      for (EvmContract contract : block.body().getContracts()) {
        ByteBuffer address = contract.getAddress();
        if (contract.getCreatedSinceStart() == null
            && firstSeen.asMap().merge(address, block.height(), Math::min) == block.height()) {
          firsts.add(
              Iterables.find(
                  requireNonNull(block.body().getTokenLogs()),
                  transaction ->
                      transaction.getLogs().stream()
                          .anyMatch(log -> log.getAddress().equals(address))));
        }
      }
    }
    List<Call> calls =
        Lists.transform(
            firsts,
            first -> Call.of("eth_getTransactionReceipt", Hex.of(first.getTransactionHash())));
    Iterator<Answer<NodeReceipt>> answers = rpc.send(calls, NodeReceipt::read).iterator();
    for (EvmTokenLogs first : firsts) {
      // Some nodes find only recent transactions by their hash.
      NodeReceipt receipt = answers.next().result();
      if (receipt != null && receipt.transactionHash().equals(first.getTransactionHash())) {
        first.setCreatedContract(receipt.body().getContractAddress());
      }
    }
  }

  void forgetAbove(long height) {
    firstSeen.asMap().values().removeIf(seenAt -> seenAt > height);
  }
}
