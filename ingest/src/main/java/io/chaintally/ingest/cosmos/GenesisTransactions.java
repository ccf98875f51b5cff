package io.chaintally.ingest.cosmos;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.chains.cosmos.Addresses;
import java.io.IOException;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The transactions in a genesis. They run before the first block, and leave no event. */
final class GenesisTransactions {
  /** Less stake gives no voting power, by the SDK's default. */
  private static final BigInteger LEAST_BONDED = BigInteger.valueOf(1_000_000);

  private final Genesis genesis;
  private final Map<String, BigInteger> stakes = new HashMap<>();

  GenesisTransactions(Genesis genesis) {
    this.genesis = genesis;
  }

  void apply(List<JsonNode> transactions) throws IOException {
    for (JsonNode transaction : transactions) {
      String signer = null;
      for (JsonNode message : transaction.at("/body/messages")) {
        String delegator = applyMessage(message);
        signer = signer == null ? delegator : signer;
      }
      for (JsonNode fee : transaction.at("/auth_info/fee/amount")) {
        if (signer == null) {
          doubt(Genesis.coin(fee).denom());
        } else {
          move(signer, "fee_collector", Genesis.coin(fee));
        }
      }
    }
    if (stakes.size() > genesis.staking.path("max_validators").asLong(Long.MAX_VALUE)
        || stakes.values().stream().anyMatch(stake -> stake.compareTo(LEAST_BONDED) < 0)) {
      genesis.doubts.put(
          genesis.staking.path("bond_denom").asText(),
          "The genesis does not tell how its validators' stake is divided between the two staking pools");
    }
  }

  /** Returns who delegates, if anyone. */
  private @Nullable String applyMessage(JsonNode message) throws IOException {
    String type = message.path("@type").asText();
    boolean creates = type.equals("/cosmos.staking.v1beta1.MsgCreateValidator");
    if (!creates && !type.equals("/cosmos.staking.v1beta1.MsgDelegate")) {
      message.findValuesAsText("denom").forEach(this::doubt);
      return null;
    }
    // Since SDK 0.50 a new validator's own address stands for its delegator's.
    String delegator =
        message.path("delegator_address").asText().isEmpty()
            ? Addresses.withPrefix(
                genesis.prefix, Genesis.address(message.path("validator_address")))
            : Genesis.address(message.path("delegator_address"));
    Coin stake = Genesis.coin(message.path(creates ? "value" : "amount"));
    stakes.merge(message.path("validator_address").asText(), stake.amount(), BigInteger::add);
    move(delegator, "bonded_tokens_pool", stake);
    return delegator;
  }

  private void move(String from, String module, Coin coin) {
    change(from, coin.denom(), coin.amount().negate());
    change(Addresses.ofModule(genesis.prefix, module), coin.denom(), coin.amount());
  }

  /** What an incomplete list leaves out stays unknown. */
  private void change(String address, String denom, BigInteger delta) {
    if (!genesis.incomplete.contains(denom)
        || genesis.balances.getOrDefault(denom, Map.of()).containsKey(address)) {
      genesis.add(denom, address, delta);
    }
  }

  private void doubt(String denom) {
    genesis.doubts.put(denom, "A genesis transaction of an unknown kind may move it");
  }
}
