package io.chaintally.app.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import io.chaintally.chains.evm.EvmAsset;
import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.ingest.evm.BalanceReader;
import io.chaintally.ingest.evm.EvmNode;
import io.chaintally.ingest.evm.Question;
import io.chaintally.ingest.evm.Question.BlockId;
import io.chaintally.ingest.evm.Readings;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.schemas.Failure;
import java.math.BigInteger;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An EVM node's balanceOf, totalSupply and coin balances at one block's hash. */
final class EvmWitness implements Witness {
  private final RpcClient rpc;
  private final BalanceReader reader;
  private final BlockId block;

  EvmWitness(Summons summons) {
    rpc = new RpcClient(summons.nodes(), summons.rpcRate());
    long height = summons.height();
    String hash = summons.hash();
    reader = new BalanceReader(rpc.at(Priority.USER));
    block =
        new BlockId(
            height, hash != null ? hash : Witness.ask(() -> new EvmNode(rpc).hashAt(height)));
  }

  @Override
  public String hash() {
    return block.hash();
  }

  @Override
  public Map<String, BigInteger> balances(JsonNode token, Collection<String> addresses) {
    EvmAsset asset = assetOf(token);
    Map<String, BigInteger> balances = new HashMap<>();
    if (asset != null) {
      Map<String, Question> questions =
          Maps.toMap(addresses, address -> Question.balance(block, asset, address));
      Readings readings = read(questions.values());
      questions.forEach(
          (address, question) -> balances.compute(address, (key, none) -> readings.of(question)));
    }
    return balances;
  }

  @Override
  public @Nullable Supply supply(JsonNode token) {
    EvmAsset asset = assetOf(token);
    if (asset == null || asset.equals(EvmAsset.COIN)) {
      return null;
    }
    Question supply = Question.supply(block, asset);
    Question burnt = Question.balance(block, asset, EvmFormat.ZERO_ADDRESS);
    Readings readings = read(List.of(supply, burnt));
    BigInteger total = readings.of(supply);
    return total == null
        ? null
        : new Supply(total, requireNonNullElse(readings.of(burnt), BigInteger.ZERO));
  }

  @Override
  public void close() {
    rpc.close();
  }

  private static @Nullable EvmAsset assetOf(JsonNode token) {
    String id = token.get("id").asText();
    return EvmAsset.isReadable(id, token.path("decimals").asInt(0))
        ? EvmAsset.listedAs(id, token.get("standard").asText())
        : null;
  }

  private Readings read(Collection<Question> questions) {
    Readings readings = Witness.ask(() -> reader.read(questions));
    if (!readings.withoutState().isEmpty()) {
      throw new Failure(
          "Cannot compare: the node has no state for block " + block.height(),
          "Pass an archive node with --rpc, or a recent block with --at");
    }
    return readings;
  }
}
