package io.chaintally.ingest.evm;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.collect.Comparators;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.RpcClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One eth_getLogs call, and the checks of its answer. */
record LogSearch(LogFilter filter, long from, long to) {
  static final int MAX_BYTES = 4 * RangeSizes.TARGET_BYTES;

  /** The answer was dropped, because it would take too much memory. */
  static final class TooMuch extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** How far it had come. */
    final long height;

    TooMuch(long height) {
      super(null, null, false, false);
      this.height = height;
    }
  }

  long span() {
    return to - from + 1;
  }

  /**
   * Asks for the logs, and sorts them.
   *
   * @param earlier its provider is asked only if there is no other
   */
  Answer<List<NodeLog>> send(RpcClient rpc, @Nullable Answer<?> earlier) {
    Call call = filter.call(from, to);
    if (earlier != null) {
      rpc.doubt(call, earlier);
    }
    return rpc.send(List.of(call), this::read, (index, logs) -> check(logs)).get(0);
  }

  /** Also sorts them. */
  void check(List<NodeLog> logs) {
    logs.sort(NodeLog.CHAIN_ORDER);
    NodeLog before = null;
    for (NodeLog log : logs) {
      if (log.height() < from || log.height() > to || !filter.matches(log.body())) {
        throw new NodeException("the node sent a log that was not asked for");
      }
      if (before != null
          && before.height() == log.height()
          && !before.blockHash().equals(log.blockHash())) {
        throw new NodeException("the node sent logs of two blocks at height " + log.height());
      }
      before = log;
    }
  }

  /** Not a fault in every case: some chains repeat a logIndex, and only receipts can tell. */
  static boolean hasDuplicates(List<NodeLog> sorted) {
    return !Comparators.isInStrictOrder(sorted, NodeLog.CHAIN_ORDER);
  }

  /** Whether one block has so round a number of logs that a provider's silent cap may be why. */
  static boolean looksCapped(List<NodeLog> logs) {
    int count = logs.size();
    return count == 100
        || (count > 0 && count % 500 == 0)
        || (count > 1000 && Integer.bitCount(count) == 1);
  }

  private List<NodeLog> read(JsonParser json) throws IOException {
    JsonFields.expect(json, JsonToken.START_ARRAY);
    List<NodeLog> logs = new ArrayList<>();
    long bytes = 0;
    while (json.nextToken() != JsonToken.END_ARRAY) {
      NodeLog log = NodeLog.read(json);
      logs.add(log);
      bytes += log.size();
      if (bytes > MAX_BYTES && to > from) {
        throw new TooMuch(log.height());
      }
    }
    return logs;
  }
}
