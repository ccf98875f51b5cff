package io.chaintally.ingest.evm;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.collect.Lists;
import io.chaintally.avro.EvmTransaction;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.RefusedException;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.ingest.rpc.RpcError;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One of the tracers of debug_traceBlockByHash.
 *
 * @param product names its answers, as in "state diffs"
 * @param reader gives null for a result of another kind
 */
record Tracer<T>(String product, Map<String, Object> options, Tracer.Reader<T> reader) {
  interface Reader<T> {
    @Nullable T read(JsonParser json) throws IOException;
  }

  /**
   * @param unanimous false if a provider that is down or behind was not asked
   */
  record Unavailable(String reason, boolean unanimous) {}

  /**
   * @param result null if the node failed to trace the transaction, and then the error says why
   */
  private record Trace<T>(@Nullable ByteBuffer transactionHash, @Nullable T result, String error) {}

  /** Why no provider traces this block, or null if one does. */
  @Nullable Unavailable whyUnavailable(RpcClient rpc, long height, String hash) {
    Call call = callFor(hash);
    Unavailable problem = null;
    // A node without the tracer answers with a result that holds only errors.
    for (int i = 0; i < rpc.providers().size(); i++) {
      Answer<List<Trace<T>>> answer;
      try {
        answer = rpc.send(List.of(call), this::readAll).get(0);
      } catch (RefusedException e) {
        return new Unavailable(String.valueOf(e.getMessage()), e.isUnanimous());
      }
      RpcError error = answer.error();
      if (error != null) {
        // No node can trace block 0, so only a missing method tells anything there.
        return height == 0 && !error.isUnsupported()
            ? null
            : new Unavailable(error.toString(), answer.unanimous());
      }
      List<Trace<T>> traces = require(answer, height);
      if (traces.isEmpty() || traces.stream().anyMatch(trace -> trace.result() != null)) {
        return null;
      }
      problem = new Unavailable(traces.get(0).error(), true);
      rpc.doubt(call, answer);
    }
    return problem;
  }

  /**
   * For each block, one result for each of its transactions.
   *
   * @param fits whether a result agrees with what else is known of its transaction
   */
  List<List<T>> trace(RpcClient rpc, List<NodeBlock> blocks, BiPredicate<EvmTransaction, T> fits) {
    List<NodeBlock> traceable = blocks.stream().filter(Tracer::isTraceable).toList();
    Iterator<Answer<List<Trace<T>>>> answers =
        rpc.send(
                Lists.transform(traceable, block -> callFor(block.hash())),
                this::readAll,
                (index, traces) -> check(traceable.get(index), traces, fits))
            .iterator();
    List<List<T>> results = new ArrayList<>();
    for (NodeBlock block : blocks) {
      List<Trace<T>> traces =
          isTraceable(block) ? require(answers.next(), block.height()) : List.of();
      results.add(traces.stream().map(trace -> requireNonNull(trace.result())).toList());
    }
    return results;
  }

  private Call callFor(String blockHash) {
    return Call.of("debug_traceBlockByHash", blockHash, options);
  }

  private List<Trace<T>> require(Answer<List<Trace<T>>> answer, long height) {
    return answer.require("the %s of block %d".formatted(product, height));
  }

  private static boolean isTraceable(NodeBlock block) {
    return block.height() > 0 && !block.transactions().isEmpty();
  }

  private void check(NodeBlock block, List<Trace<T>> traces, BiPredicate<EvmTransaction, T> fits) {
    if (traces.size() != block.transactions().size()) {
      throw new NodeException(
          "the node sent %d %s for the %d transactions of block %d"
              .formatted(traces.size(), product, block.transactions().size(), block.height()));
    }
    for (int i = 0; i < traces.size(); i++) {
      String fault = faultOf(traces.get(i), block.transactions().get(i), fits);
      if (fault != null) {
        throw new NodeException(
            "the node did not trace transaction %d of block %d: %s"
                .formatted(i, block.height(), fault));
      }
    }
  }

  private @Nullable String faultOf(
      Trace<T> trace, EvmTransaction transaction, BiPredicate<EvmTransaction, T> fits) {
    T result = trace.result();
    ByteBuffer hash = trace.transactionHash();
    if (result == null) {
      return trace.error();
    }
    if (hash != null && !hash.equals(transaction.getHash())) {
      return "it sent another";
    }
    return fits.test(transaction, result) ? null : "its trace contradicts its receipt";
  }

  private List<Trace<T>> readAll(JsonParser json) throws IOException {
    return JsonFields.list(json, this::read);
  }

  private Trace<T> read(JsonParser json) throws IOException {
    JsonFields.expect(json, JsonToken.START_OBJECT);
    ByteBuffer hash = null;
    T result = null;
    String error = "its answers are no " + product;
    for (String field; (field = JsonFields.nextField(json)) != null; ) {
      switch (field) {
        case "txHash" -> hash = JsonFields.word(json);
        case "result" -> result = reader.read(json);
        case "error" -> error = RpcError.printable(JsonFields.text(json));
        default -> json.skipChildren();
      }
    }
    return new Trace<>(hash, result, error);
  }
}
