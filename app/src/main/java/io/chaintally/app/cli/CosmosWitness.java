package io.chaintally.app.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.ingest.cosmos.ChainState;
import io.chaintally.ingest.cosmos.CometNode;
import io.chaintally.ingest.cosmos.Holding;
import io.chaintally.ingest.cosmos.NoState;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.schemas.Failure;
import java.math.BigInteger;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A Cosmos node's bank and CW20 balances and supplies after one block. */
final class CosmosWitness implements Witness {
  private final RpcClient rpc;
  private final ChainState state;
  private final long height;
  private final String hash;

  CosmosWitness(Summons summons) {
    rpc = new RpcClient(summons.nodes(), summons.rpcRate());
    state = new ChainState(rpc);
    height = summons.height();
    hash = Witness.ask(() -> new CometNode(rpc).hashAt(height));
    if (summons.hash() != null && !hash.equals(summons.hash())) {
      throw new Failure(
          "Cannot compare: the node's block %d is not the indexed one".formatted(height),
          "Pass a node of this chain with --rpc");
    }
  }

  @Override
  public String hash() {
    return hash;
  }

  @Override
  public Map<String, BigInteger> balances(JsonNode token, Collection<String> addresses) {
    List<Holding> holdings =
        addresses.stream().map(address -> new Holding(token.get("id").asText(), address)).toList();
    Map<String, BigInteger> balances = new HashMap<>();
    read(() -> state.balances(height, holdings))
        .forEach((holding, balance) -> balances.put(holding.address(), balance));
    return balances;
  }

  @Override
  public @Nullable Supply supply(JsonNode token) {
    String id = token.get("id").asText();
    BigInteger total = read(() -> state.supplies(height, List.of(id))).get(id);
    return total == null ? null : new Supply(total, BigInteger.ZERO);
  }

  @Override
  public void close() {
    rpc.close();
  }

  private static <T> T read(Supplier<T> question) {
    try {
      return Witness.ask(question);
    } catch (NoState e) {
      throw new Failure(
          "Cannot compare: " + e.getMessage(),
          "Pass an archive node with --rpc, or a recent block with --at",
          e);
    }
  }
}
