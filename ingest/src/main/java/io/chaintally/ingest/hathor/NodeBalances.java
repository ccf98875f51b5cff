package io.chaintally.ingest.hathor;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.avro.HathorOutput;
import io.chaintally.avro.HathorVertex;
import io.chaintally.chains.hathor.HathorFormat;
import io.chaintally.chains.hathor.StepId;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.schemas.Failure;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.math.BigInteger;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The node's own balances after one step. It only tells the present, so its queue is read on from
 * that step to learn which answers are still those of then.
 */
public final class NodeBalances implements AutoCloseable {
  private static final int MAX_LATER_STEPS = 100_000;

  private record Holding(String token, String address) {}

  private final NodeClient node;
  private final StepQueue later;
  private final long height;
  private final Set<Holding> moved = new HashSet<>();
  private final Retry retry =
      Retry.of("node", RetryConfig.custom().retryExceptions(NodeException.class).build());
  private long read;

  public NodeBalances(
      Provider provider, @Nullable Integer callsPerSecond, long height, StepId step) {
    this.height = height;
    read = height;
    node = new NodeClient(provider, callsPerSecond);
    later = new StepQueue(node, null, height, step);
  }

  /** By address. Those that a later step names with this token are left out. */
  public Map<String, BigInteger> of(String token, Collection<String> addresses) {
    Map<String, BigInteger> balances = new HashMap<>();
    addresses.forEach(each -> balances.put(each, retry.executeSupplier(() -> ask(token, each))));
    retry.executeRunnable(this::catchUp);
    balances.keySet().removeIf(address -> moved.contains(new Holding(token, address)));
    return balances;
  }

  @Override
  public void close() {
    later.close();
    node.close();
  }

  private BigInteger ask(String token, String address) {
    JsonNode answer =
        node.get("thin_wallet/address_balance", Map.of("address", address))
            .filter(each -> each.path("success").asBoolean())
            .orElseThrow(
                () ->
                    new Failure(
                        "%s gives no balance for %s".formatted(node, address),
                        "Start the node with --wallet-index"));
    JsonNode sums = answer.path("tokens_data").path(HathorFormat.uidOf(token));
    return sums.path("received").bigIntegerValue().subtract(sums.path("spent").bigIntegerValue());
  }

  private void catchUp() {
    later.refresh();
    StepQueue.Top top;
    do {
      top = later.top();
      while (read < top.height()) {
        requireNonNull(later.at(++read)).vertices().forEach(this::note);
      }
      later.release(read);
      if (read - height > MAX_LATER_STEPS) {
        throw new Failure(
            "The node tells only its present balances, and is over %d steps past step %d"
                .formatted(MAX_LATER_STEPS, height),
            "Leave --at out, and let indexing catch up");
      }
    } while (top.isBehind());
  }

  private void note(HathorVertex vertex) {
    vertex.getInputs().forEach(input -> note(input.getSpent()));
    vertex.getOutputs().forEach(this::note);
  }

  private void note(HathorOutput output) {
    if (output.getAddress() != null) {
      moved.add(new Holding(output.getToken(), output.getAddress()));
    }
  }
}
