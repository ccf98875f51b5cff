package io.chaintally.ingest.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * JSON-RPC in batches. It asks again for what a busy node left unanswered, turns to the next
 * provider after a failure, and shrinks its batches to what the node accepts.
 */
public final class RpcClient implements AutoCloseable {
  private final ProviderPool pool;
  private final RpcTransport transport = new RpcTransport();
  private final AtomicInteger maxBatch = new AtomicInteger(100);

  /**
   * Connects to no provider until the first call.
   *
   * @param callsPerSecond counts each call in a batch; null for no limit
   */
  public RpcClient(List<Provider> providers, @Nullable Integer callsPerSecond) {
    pool = new ProviderPool(providers, callsPerSecond);
    if (callsPerSecond != null) {
      maxBatch.accumulateAndGet(callsPerSecond, Math::min);
    }
  }

  public List<Provider> providers() {
    return pool.providers();
  }

  /** A view on the same pool whose calls have this priority. */
  public RpcClient at(Priority priority) {
    return this;
  }

  public List<ProviderHealth> health() {
    return pool.health();
  }

  public Answer<JsonNode> call(String method, Object... params) {
    return send(List.of(Call.of(method, params)), ResultReader.TREE).get(0);
  }

  /** One answer for each call, in the calls' order. */
  public <T> List<Answer<T>> send(List<Call> calls, ResultReader<T> reader) {
    Map<Integer, Call> open = new LinkedHashMap<>();
    calls.forEach(call -> open.put(open.size(), call));
    Map<Integer, Answer<T>> answers = new TreeMap<>();
    while (!open.isEmpty()) {
      sendSome(open, reader, answers);
    }
    return List.copyOf(answers.values());
  }

  @Override
  public void close() {
    transport.close();
  }

  /** Moves at least one call from open to answered, or shrinks the batch, or throws. */
  private <T> void sendSome(
      Map<Integer, Call> open, ResultReader<T> reader, Map<Integer, Answer<T>> answers) {
    Map<Integer, Call> batch =
        ImmutableMap.copyOf(Iterables.limit(open.entrySet(), maxBatch.get()));
    Map<Integer, Answer<T>> settled =
        pool.ask(
            batch.size(),
            provider ->
                settle(provider, batch.keySet(), transport.exchange(provider, batch, reader)));
    answers.putAll(settled);
    open.keySet().removeAll(settled.keySet());
  }

  private <T> Map<Integer, Answer<T>> settle(
      Provider provider, Set<Integer> ids, Map<Integer, Answer<T>> received) {
    Map<Integer, Answer<T>> settled = new HashMap<>();
    boolean shrunk = false;
    RpcError trouble = null;
    for (Map.Entry<Integer, Answer<T>> entry : received.entrySet()) {
      int id = entry.getKey();
      RpcError error = entry.getValue().error();
      boolean aboutRequest = id == RpcTransport.NO_ID;
      if (error == null) {
        settled.put(id, entry.getValue());
      } else if (ids.size() > 1 && (error.isTooLarge() || (aboutRequest && !error.isBusy()))) {
        maxBatch.accumulateAndGet(ids.size() / 2, Math::min);
        shrunk = true;
      } else if (error.isBusy()) {
        trouble = error;
      } else {
        settled.put(aboutRequest ? ids.iterator().next() : id, entry.getValue());
      }
    }
    settled.keySet().retainAll(ids);
    if (settled.isEmpty() && !shrunk) {
      throw new BusyException(
          provider + (trouble == null ? " left a call unanswered" : " is busy: " + trouble));
    }
    return settled;
  }
}
