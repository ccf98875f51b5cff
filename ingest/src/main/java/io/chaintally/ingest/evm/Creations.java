package io.chaintally.ingest.evm;

import io.chaintally.chains.evm.Hex;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.schemas.Failure;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the block in which a contract was created. */
final class Creations {
  private static final Logger LOG = LoggerFactory.getLogger(Creations.class);

  /** How far before its first log the transaction that deployed it is looked for. */
  private static final int BLOCKS_BEFORE_FIRST_LOG = 32;

  /**
   * Where indexing starts.
   *
   * @param newContracts those that are proven to have no history before that
   */
  record Start(long height, Set<String> newContracts) {}

  private final RpcClient rpc;
  private final Retry retry =
      Retry.of(
          "creation",
          RetryConfig.custom()
              .maxAttempts(6)
              .intervalFunction(IntervalFunction.ofExponentialBackoff(Duration.ofMillis(100), 2))
              .retryExceptions(NodeException.class)
              .build());

  Creations(RpcClient rpc) {
    this.rpc = rpc;
  }

  Start earliest(List<String> contracts, long head) {
    long height = head;
    Set<String> proven = new HashSet<>();
    for (String contract : contracts) {
      Start own = find(contract, head);
      height = Math.min(height, own.height());
      proven.addAll(own.newContracts());
    }
    LOG.info("The tokens' history begins at block {}.", height);
    return new Start(height, proven);
  }

  /** Null if the node's state does not reach back to it, or the contract has no code. */
  @Nullable Long byCode(String contract, long head) {
    if (!Boolean.TRUE.equals(hasCode(contract, head))) {
      return null;
    }
    long lacks = -1;
    long has = head;
    boolean certain = true;
    while (has - lacks > 1) {
      long middle = lacks + (has - lacks) / 2;
      Boolean there = hasCode(contract, middle);
      if (Boolean.TRUE.equals(there)) {
        has = middle;
      } else {
        lacks = middle;
        certain = there != null;
      }
    }
    return certain ? has : null;
  }

  private Start find(String contract, long head) {
    Long created = byCode(contract, head);
    if (created != null) {
      return new Start(created, created > 0 ? Set.of(contract) : Set.of());
    }
    if (Boolean.FALSE.equals(hasCode(contract, head))) {
      throw new Failure(
          "--token %s is no contract on this chain".formatted(contract),
          "Check the address and --rpc. For a token that has no code, pass --from");
    }
    LOG.info(
        "The node has no state old enough to show when {} was created, so its first log is looked for. --from skips this.",
        contract);
    long first = firstLog(contract, head);
    for (long height = first; height >= Math.max(1, first - BLOCKS_BEFORE_FIRST_LOG); height--) {
      if (isDeployedIn(contract, height)) {
        return new Start(height, Set.of(contract));
      }
    }
    // Some nodes keep the state of block 0, which proves a token new if indexing starts there.
    return new Start(Boolean.FALSE.equals(hasCode(contract, 0)) ? 0 : first, Set.of());
  }

  /** Of any event, since a constructor often logs its owner. The head if there is none. */
  private long firstLog(String contract, long head) {
    LogReader reader = new LogReader(rpc, LogFilter.of(List.of(contract), List.of()));
    long next = 0;
    while (next <= head) {
      long from = next;
      LogReader.Page page = retry.executeSupplier(() -> reader.readOn(from, head));
      if (!page.logs().isEmpty()) {
        return page.logs().get(0).height();
      }
      next = page.last() + 1;
    }
    return head;
  }

  private boolean isDeployedIn(String contract, long height) {
    ByteBuffer address = Hex.parse(contract);
    return retry.executeSupplier(() -> new WholeBlocks(rpc).at(height)).transactions().stream()
        .anyMatch(transaction -> address.equals(transaction.getReceipt().getContractAddress()));
  }

  /** Null if the node lacks that state. */
  private @Nullable Boolean hasCode(String contract, long height) {
    Call call = Call.of("eth_getCode", contract, EvmNode.quantity(height));
    ByteBuffer code =
        retry.executeSupplier(() -> rpc.send(List.of(call), JsonFields::bytes)).get(0).result();
    return code == null ? null : code.hasRemaining();
  }
}
