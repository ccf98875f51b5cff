package io.chaintally.ingest.evm;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.chaintally.chains.evm.Hex;
import io.chaintally.chains.evm.TokenMove;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.evm.audit.History;
import io.chaintally.ingest.rpc.RpcClient;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fetches the logs of doubted tokens again, with care, to see whether a provider left some out. */
public final class SecondFetch {
  private final RpcClient rpc;
  private final Enrichment enrichment;
  private final TokenBlocks firstFetch;
  private final long startHeight;
  private final Retry retry =
      Retry.of(
          "second fetch",
          RetryConfig.custom()
              .maxAttempts(6)
              .intervalFunction(IntervalFunction.ofExponentialBackoff(Duration.ofMillis(100), 3))
              .retryExceptions(NodeException.class)
              .build());

  SecondFetch(RpcClient rpc, Enrichment enrichment, TokenBlocks firstFetch, long startHeight) {
    this.rpc = rpc;
    this.enrichment = enrichment;
    this.firstFetch = firstFetch;
    this.startHeight = startHeight;
  }

  /** The first block that has more transfers of these contracts than are stored, or null. */
  public @Nullable Long firstMissed(List<History.Doubted> doubted, History stored) {
    List<String> contracts = Lists.transform(doubted, History.Doubted::contract);
    long to = doubted.stream().mapToLong(History.Doubted::height).max().orElseThrow();
    LogReader reader = new LogReader(rpc, LogFilter.ofTransfers(contracts));
    reader.beCareful(to, contracts.get(0), doubted.get(0).firstHeight());
    long next = firstPossible(doubted, stored.height());
    while (next <= to && !Thread.currentThread().isInterrupted()) {
      long from = next;
      LogReader.Page page = retry.executeSupplier(() -> reader.readOn(from, to));
      List<NodeBlock> blocks =
          NodeLog.byBlock(page.logs()).values().stream()
              .map(logs -> NodeBlock.ofLogs(logs.get(0).header(), logs))
              .toList();
      retry.executeRunnable(() -> enrichment.describeContracts(blocks));
      Map<Long, Long> counts =
          blocks.isEmpty() ? Map.of() : stored.transfersByHeight(contracts, from, page.last());
      for (NodeBlock block : blocks) {
        if (transfersIn(block) > counts.getOrDefault(block.height(), 0L)) {
          if (!new EvmNode(rpc).hashAt(stored.height()).equals(stored.hash())) {
            throw new NodeException("the stored blocks have left the node's chain");
          }
          firstFetch.missed(
              Hex.of(block.body().getContracts().get(0).getAddress()),
              block.height(),
              stored.height());
          return block.height();
        }
      }
      next = page.last() + 1;
    }
    return null;
  }

  private long firstPossible(List<History.Doubted> doubted, long top) {
    long first = top;
    for (History.Doubted one : doubted) {
      if (first > startHeight) {
        Long created =
            one.firstHeight() == startHeight
                ? null
                : new Creations(rpc).byCode(one.contract(), top);
        first = Math.min(first, created == null ? startHeight : created);
      }
    }
    return Math.max(first, startHeight);
  }

  private static long transfersIn(NodeBlock block) {
    List<TokenMove> moves = new ArrayList<>();
    block.forEachTransfer(
        Maps.uniqueIndex(block.body().getContracts(), contract -> Hex.of(contract.getAddress())),
        (asset, move) -> moves.add(move));
    return moves.size();
  }
}
