package io.chaintally.ingest.evm;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.chaintally.chains.evm.Hex;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.RpcClient;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Makes the blocks of the token scopes out of logs, and of as few headers as will do. */
final class TokenBlocks {
  private final RpcClient rpc;
  private final LogFilter filter;
  private final LogReader reader;

  TokenBlocks(RpcClient rpc, LogFilter filter) {
    this.rpc = rpc;
    this.filter = filter;
    reader = new LogReader(rpc, filter);
  }

  int rangeLength() {
    return reader.rangeLength();
  }

  /** A contract's log in this block was missed, so the same may happen again up to the top. */
  void missed(String contract, long height, long top) {
    reader.beCareful(top, contract, height);
  }

  /** Of final blocks: those with logs, and both ends, which link the range to its neighbours. */
  List<NodeBlock> withLogs(long from, int count) {
    LogReader.Page page = reader.read(from, from + count - 1);
    NavigableMap<Long, List<NodeLog>> logs = NodeLog.byBlock(page.logs());
    NavigableMap<Long, EvmNode.Header> headers = new TreeMap<>();
    addHeaders(headers, List.of(from, logs.isEmpty() ? from : logs.firstKey(), page.last()));
    if (!timesFit(page.logs(), headers)) {
      addHeaders(headers, logs.keySet());
    }
    if (logs.isEmpty()) {
      headers.values().forEach(this::requireNoLogs);
    }
    logs.forEach((height, own) -> headers.computeIfAbsent(height, key -> own.get(0).header()));
    List<NodeBlock> blocks = new ArrayList<>();
    for (EvmNode.Header header : headers.values()) {
      EvmNode.Header parent = headers.get(header.height() - 1);
      if (parent != null
          && header.parentHash() != null
          && !parent.hash().equals(header.parentHash())) {
        throw new NodeException(
            "the node's block %d does not link to its logs".formatted(header.height()));
      }
      blocks.add(join(header, logs.getOrDefault(header.height(), List.of())));
    }
    return blocks;
  }

  /** Every block, with its logs asked for by its hash, since it may yet be replaced. */
  List<NodeBlock> each(RpcClient view, long from, int count) {
    List<EvmNode.Header> headers =
        new EvmNode(view).headersAt(LongStream.range(from, from + count).boxed().toList());
    List<LogFilter> parts = filter.split(reader.contractsPerSearch());
    List<Call> calls = new ArrayList<>();
    headers.forEach(header -> parts.forEach(part -> calls.add(part.call(header.hash()))));
    List<Answer<List<NodeLog>>> answers =
        view.send(
            calls,
            json -> JsonFields.list(json, NodeLog::read),
            (index, logs) -> {
              long height = from + index / parts.size();
              new LogSearch(parts.get(index % parts.size()), height, height).check(logs);
            });
    List<NodeBlock> blocks = new ArrayList<>();
    for (List<Answer<List<NodeLog>>> ofBlock : Lists.partition(answers, parts.size())) {
      EvmNode.Header header = headers.get(blocks.size());
      List<NodeLog> logs = believable(header, ofBlock);
      blocks.add(join(header, logs != null ? logs : new WholeBlocks(view).logs(header, filter)));
    }
    return blocks;
  }

  /** Null if the receipts have to tell. */
  private @Nullable List<NodeLog> believable(
      EvmNode.Header header, List<Answer<List<NodeLog>>> answers) {
    List<NodeLog> logs = new ArrayList<>();
    for (Answer<List<NodeLog>> answer : answers) {
      List<NodeLog> some = answer.result();
      if (some == null || LogSearch.looksCapped(some) || LogSearch.hasDuplicates(some)) {
        return null;
      }
      logs.addAll(some);
    }
    logs.sort(NodeLog.CHAIN_ORDER);
    return filter.missesSome(header.bloom(), logs) ? null : logs;
  }

  private void requireNoLogs(EvmNode.Header header) {
    if (filter.missesSome(header.bloom(), List.of())
        && !new WholeBlocks(rpc).logs(header, filter).isEmpty()) {
      throw new NodeException("the node left out the logs of block " + header.height());
    }
  }

  private void addHeaders(Map<Long, EvmNode.Header> headers, Collection<Long> heights) {
    List<Long> missing =
        heights.stream().distinct().filter(height -> !headers.containsKey(height)).toList();
    new EvmNode(rpc).headersAt(missing).forEach(header -> headers.put(header.height(), header));
  }

  /** Whether the logs carry their blocks' times. Some nodes leave them out, and some send 0. */
  private static boolean timesFit(List<NodeLog> logs, NavigableMap<Long, EvmNode.Header> headers) {
    long height = -1;
    long seconds = headers.firstEntry().getValue().time().getEpochSecond();
    for (NodeLog log : logs) {
      if (log.height() == height ? log.seconds() != seconds : !mayFollow(log, seconds, headers)) {
        return false;
      }
      height = log.height();
      seconds = log.seconds();
    }
    return true;
  }

  private static boolean mayFollow(
      NodeLog log, long earlier, NavigableMap<Long, EvmNode.Header> headers) {
    EvmNode.Header next = requireNonNull(headers.ceilingEntry(log.height())).getValue();
    long latest = next.time().getEpochSecond();
    return next.height() == log.height()
        ? log.seconds() == latest
        : log.seconds() >= earlier && log.seconds() <= latest;
  }

  private static NodeBlock join(EvmNode.Header header, List<NodeLog> logs) {
    ByteBuffer hash = Hex.parse(header.hash());
    if (!logs.stream().allMatch(log -> log.blockHash().equals(hash))) {
      throw new NodeException(
          "the node's logs at height %d belong to another block".formatted(header.height()));
    }
    return NodeBlock.ofLogs(header, logs);
  }
}
