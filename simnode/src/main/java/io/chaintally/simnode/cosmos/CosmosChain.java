package io.chaintally.simnode.cosmos;

import static io.chaintally.simnode.cosmos.Names.COIN;
import static io.chaintally.simnode.cosmos.Names.IBC;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.simnode.Dice;
import io.chaintally.simnode.Json;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A seeded Cosmos SDK chain with its own ledger. Its blocks are final. */
public final class CosmosChain {
  private static final Coin SELF_DELEGATION = new Coin(COIN, 5_000_000);

  private final CosmosConfig config;
  private final Ledger ledger = new Ledger();
  private final Map<String, Long> sequences = new HashMap<>();
  private final List<Block> blocks = new ArrayList<>();
  private final Traffic traffic;
  private final String genesis;

  /** Each account starts with at least 10,000,000 of the coin and of the IBC denom. */
  public CosmosChain(CosmosConfig config) {
    this.config = config;
    Dice dice = new Dice(config.seed());
    List<String> accounts = IntStream.range(0, config.accounts()).mapToObj(Names::account).toList();
    traffic = new Traffic(dice, accounts, config.transactions());
    long before = config.firstHeight() - 1;
    ObjectNode document =
        Json.object()
            .put("genesis_time", config.genesisTime().toString())
            .put("chain_id", config.chainId())
            .put("initial_height", Long.toString(config.firstHeight()));
    ObjectNode state = document.putObject("app_state");
    ArrayNode balances = state.putObject("bank").putArray("balances");
    for (String account : accounts) {
      ArrayNode coins = balances.addObject().put("address", account).putArray("coins");
      for (String denom : List.of(IBC, COIN)) {
        Coin coin = new Coin(denom, 10_000_000 + 1_000_000_000_000L / dice.between(1, 100_000));
        ledger.add(before, denom, account, coin.amount());
        coins.add(json(coin));
      }
    }
    state
        .putObject("staking")
        .putObject("params")
        .put("bond_denom", COIN)
        .put("max_validators", 100);
    ObjectNode body = state.putObject("genutil").putArray("gen_txs").addObject().putObject("body");
    body.putArray("messages")
        .addObject()
        .put("@type", "/cosmos.staking.v1beta1.MsgCreateValidator")
        .put("delegator_address", accounts.get(0))
        .set("value", json(SELF_DELEGATION));
    ledger.add(before, COIN, accounts.get(0), SELF_DELEGATION.amount().negate());
    ledger.add(before, COIN, Names.BONDED_POOL, SELF_DELEGATION.amount());
    genesis = document.toString();
  }

  public CosmosConfig config() {
    return config;
  }

  public String genesisJson() {
    return genesis;
  }

  /** Adds blocks of random transactions. */
  public void mine(long count) {
    for (long i = 0; i < count; i++) {
      mine(traffic::fill);
    }
  }

  /** Adds a block with just what the script does, after the block's own minting. */
  @CanIgnoreReturnValue
  public synchronized Block mine(Consumer<Draft> script) {
    Instant time =
        blocks.isEmpty() ? config.genesisTime() : head().time().plus(CosmosConfig.BLOCK_TIME);
    Draft draft = new Draft(ledger, sequences, height() + 1, time);
    script.accept(draft);
    blocks.add(draft.finish(config.chainId(), blocks.isEmpty() ? "" : head().hash()));
    return head();
  }

  public synchronized long height() {
    return config.firstHeight() + blocks.size() - 1;
  }

  public synchronized Block head() {
    return at(height());
  }

  public synchronized Block at(long height) {
    return blocks.get(Math.toIntExact(height - config.firstHeight()));
  }

  /** The balances above zero after a block, by token and address. */
  public synchronized Map<String, Map<String, BigInteger>> balances(long height) {
    Map<String, Map<String, BigInteger>> all = new TreeMap<>();
    for (String token : ledger.tokens()) {
      ledger
          .holders(height, token, "")
          .forEach(
              held ->
                  all.computeIfAbsent(token, key -> new TreeMap<>())
                      .put(held.getKey(), held.getValue()));
    }
    return all;
  }

  synchronized <T> T read(Function<Ledger, T> question) {
    return question.apply(ledger);
  }

  private static ObjectNode json(Coin coin) {
    return Json.object().put("denom", coin.denom()).put("amount", coin.amount().toString());
  }
}
