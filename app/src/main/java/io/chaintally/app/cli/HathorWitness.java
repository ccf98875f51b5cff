package io.chaintally.app.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.chains.hathor.StepId;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.hathor.NodeBalances;
import io.chaintally.schemas.Failure;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Asks a Hathor node for the balances that it works out from its own wallet index. */
final class HathorWitness implements Witness {
  private final String hash;
  private final NodeBalances node;

  HathorWitness(Summons summons) {
    Usage.check(summons.nodes().size() == 1, "Name the one node whose events were indexed");
    hash = requireNonNull(summons.hash());
    node =
        new NodeBalances(
            summons.nodes().get(0), summons.rpcRate(), summons.height(), StepId.parse(hash));
  }

  @Override
  public String hash() {
    return hash;
  }

  @Override
  public Map<String, BigInteger> balances(JsonNode token, Collection<String> addresses) {
    try {
      return node.of(token.get("id").asText(), addresses);
    } catch (NodeException e) {
      throw new Failure(String.valueOf(e.getMessage()), "Check --rpc, and try again", e);
    }
  }

  @Override
  public String leftOut() {
    return "balances that later steps touch, because the node tells only the present";
  }

  /** The node's total includes what contracts and outputs without an address hold. */
  @Override
  public @Nullable Supply supply(JsonNode token) {
    return null;
  }

  @Override
  public void close() {
    node.close();
  }
}
