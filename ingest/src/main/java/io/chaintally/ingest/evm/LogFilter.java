package io.chaintally.ingest.evm;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.chaintally.avro.EvmLog;
import io.chaintally.chains.evm.Hex;
import io.chaintally.chains.evm.LogShape;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.schemas.Buffers;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.web3j.crypto.Hash;

/** The logs that are wanted, by contract and by first topic. An empty list allows any. */
record LogFilter(ImmutableSet<ByteBuffer> contracts, List<ByteBuffer> events) {
  private static final int WORD = 32;
  private static final int BLOOM_BYTES = 256;

  static LogFilter ofTransfers(Collection<String> contracts) {
    return of(contracts, LogShape.EVENTS);
  }

  static LogFilter of(Collection<String> contracts, List<ByteBuffer> events) {
    return new LogFilter(
        contracts.stream().map(Hex::parse).collect(ImmutableSet.toImmutableSet()), events);
  }

  LogFilter only(Collection<ByteBuffer> some) {
    return new LogFilter(ImmutableSet.copyOf(some), events);
  }

  List<LogFilter> split(int contractsEach) {
    return contracts.isEmpty()
        ? List.of(this)
        : Lists.transform(Lists.partition(contracts.asList(), contractsEach), this::only);
  }

  Call call(long from, long to) {
    return call(
        Map.of("fromBlock", EvmNode.quantity(from), "toBlock", EvmNode.quantity(to)),
        to - from + 1);
  }

  Call call(String blockHash) {
    return call(Map.of("blockHash", blockHash), 1);
  }

  boolean matches(EvmLog log) {
    ByteBuffer topics = log.getTopics();
    return (contracts.isEmpty() || contracts.contains(log.getAddress()))
        && (events.isEmpty() || (topics.hasRemaining() && events.contains(topics.slice(0, WORD))));
  }

  /** Whether a header's bloom points to logs that are not among these. It often does by chance. */
  boolean missesSome(@Nullable String bloom, List<NodeLog> logs) {
    if (bloom == null || !bloom.matches("0x\\p{XDigit}{512}")) {
      return false;
    }
    ByteBuffer bits = Hex.parse(bloom);
    if (events.stream().noneMatch(event -> mayHold(bits, event))) {
      return false;
    }
    Set<ByteBuffer> silent = new HashSet<>(contracts);
    logs.forEach(log -> silent.remove(log.body().getAddress()));
    return contracts.isEmpty()
        ? logs.isEmpty()
        : silent.stream().anyMatch(one -> mayHold(bits, one));
  }

  private Call call(Map<String, String> blocks, long span) {
    Map<String, Object> filter = new HashMap<>(blocks);
    if (!contracts.isEmpty()) {
      filter.put("address", contracts.stream().map(Hex::of).toList());
    }
    if (!events.isEmpty()) {
      filter.put("topics", List.of(events.stream().map(Hex::of).toList()));
    }
    return new Call("eth_getLogs", List.of(filter), span);
  }

  /** Each of the hash's first three pairs of bytes names a bit, counted from the bloom's end. */
  private static boolean mayHold(ByteBuffer bloom, ByteBuffer entry) {
    ByteBuffer hash = ByteBuffer.wrap(Hash.sha3(Buffers.toArray(entry)));
    return IntStream.range(0, 3)
        .map(pair -> hash.getShort(2 * pair) & (BLOOM_BYTES * Byte.SIZE - 1))
        .allMatch(
            bit -> (bloom.get(BLOOM_BYTES - 1 - bit / Byte.SIZE) >> (bit % Byte.SIZE) & 1) == 1);
  }
}
