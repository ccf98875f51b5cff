package io.chaintally.ingest.evm;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import io.chaintally.ingest.Finding;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.NodeProbe;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks one EVM provider for each thing that indexing can use. */
public final class EvmProbe implements NodeProbe {
  private static final String ANY_ADDRESS = "0x" + "00".repeat(20);

  private final RpcClient rpc;
  private final EvmNode node;
  private final EvmSettings settings;

  public EvmProbe(Provider provider, @Nullable Integer callsPerSecond, EvmSettings settings) {
    this.settings = settings;
    rpc = new RpcClient(List.of(provider), callsPerSecond);
    node = new EvmNode(rpc);
  }

  @Override
  public Contact contact() {
    long chainId = node.connect();
    Stopwatch clock = Stopwatch.createStarted();
    long head = node.header("latest").height();
    Duration latency = clock.elapsed();
    return new Contact(EvmIdentity.adopt(rpc, Map.of()), "Chain " + chainId, head, latency, false);
  }

  @Override
  public List<Finding> abilities(long start, long next) {
    EvmNode.Header latest = node.header("latest");
    // No node can trace block 0.
    long first = Math.min(Math.max(next, 1), latest.height());
    long beforeStart = Math.min(Math.max(start - 1, 0), latest.height());
    List<Finding> found =
        Lists.newArrayList(
            ability(
                "finalized tag",
                () -> "Block %d is final.".formatted(node.header("finalized").height()),
                "A block counts as final %d below the head: see --reorg-depth."
                    .formatted(settings.reorgDepth())),
            ability(
                "block receipts",
                () -> answers("eth_getBlockReceipts", latest.hash()),
                "Receipts are fetched with one call for each transaction, which is much slower."),
            !settings.scope().isFull()
                ? ability(
                    "logs",
                    () ->
                        answers(
                            "eth_getLogs",
                            LogFilter.ofTransfers(settings.scope().contracts())
                                .call(latest.hash())
                                .params()
                                .get(0)),
                    "Unless another provider has eth_getLogs, only the full scope works.")
                : ability(
                    "state diffs",
                    () -> traces(StateDiff.TRACER, first),
                    "Unless another provider has them, the native coin gets no rich list or history. An archive node with the debug API has them."),
            ability(
                "state at block " + beforeStart,
                () -> answers("eth_getBalance", ANY_ADDRESS, EvmNode.quantity(beforeStart)),
                "Unless another provider has it, opening balances are not read there, and tokens may stay partial. An archive node has it."));
    if (settings.scope().internalTransfers()) {
      found.add(
          ability(
              "call traces",
              () -> traces(CallTrace.TRACER, first),
              "Unless another provider has them, --internal-transfers does not work. An archive node with the debug API has them."));
    }
    return found;
  }

  @Override
  public void close() {
    rpc.close();
  }

  private String answers(String method, Object... parameters) {
    Answer<JsonNode> answer = rpc.call(method, parameters);
    if (answer.result() == null) {
      throw new NodeException(answer.error() == null ? "null" : answer.error().toString());
    }
    return "It answers " + method + ".";
  }

  private String traces(Tracer<?> tracer, long height) {
    EvmNode.Header header = node.headers(EvmNode.quantity(height)).get(0).result();
    if (header == null) {
      throw new NodeException("it lacks block " + height);
    }
    Tracer.Unavailable problem = tracer.whyUnavailable(rpc, height, header.hash());
    if (problem != null) {
      throw new NodeException(problem.reason());
    }
    return "It traces block %d.".formatted(height);
  }

  private static Finding ability(String subject, Supplier<String> probe, String consequence) {
    try {
      return Finding.ok(subject, probe.get());
    } catch (NodeException e) {
      return Finding.warn(subject, "Not served: %s. %s".formatted(e.getMessage(), consequence));
    }
  }
}
