package io.chaintally.ingest.cosmos;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import io.chaintally.avro.CosmosLog;
import io.chaintally.avro.CosmosTransfer;
import io.chaintally.chains.cosmos.CosmosNetwork;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.cosmos.AbciEvent.Kind;
import io.chaintally.ingest.rpc.RpcError;
import io.chaintally.schemas.Amounts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds up a block's events by token, and lists the transfers and logs among them. */
final class Movements {
  /** Not always bech32: some chains spell addresses in their own way. */
  private static final CharMatcher IN_ADDRESS =
      CharMatcher.inRange('0', '9')
          .or(CharMatcher.inRange('a', 'z'))
          .or(CharMatcher.anyOf("_-"))
          .precomputed();

  private static final ObjectMapper JSON = new ObjectMapper();

  /** What one list of events gave. */
  record Listed(List<CosmosTransfer> transfers, List<CosmosLog> logs) {}

  final Map<String, Flow> flows = new LinkedHashMap<>();

  /** The CW20 contracts whose code set balances as it liked, and whether that created them. */
  final Map<String, Boolean> rewritten = new LinkedHashMap<>();

  private final CosmosNetwork network;
  private final long height;

  Movements(CosmosNetwork network, long height) {
    this.network = network;
    this.height = height;
  }

  Flow flow(String token) {
    return flows.computeIfAbsent(token, key -> new Flow());
  }

  /** Only coin_spent and coin_received change a denom's balances. The other events repeat them. */
  Listed add(List<AbciEvent> events) {
    Listed listed = new Listed(new ArrayList<>(), new ArrayList<>());
    String spender = null;
    for (int i = 0; i < events.size(); i++) {
      AbciEvent event = events.get(i);
      switch (event.kind()) {
        case COIN_SPENT -> spender = change(event, "spender", -1);
        case COIN_RECEIVED -> {
          String receiver = change(event, "receiver", 1);
          if (isBareMove(events, i)) {
            list(coins(event), spender, receiver, listed);
          }
        }
        case TRANSFER -> announce(event, spender, listed);
        case COINBASE -> issue(event, null, party(event, "minter"), 1, listed);
        case BURN -> issue(event, party(event, "burner"), null, -1, listed);
        case WASM -> addWasm(event, listed);
        case INSTANTIATE, MIGRATE -> noteRewrite(event);
        case TX, EXECUTE -> {}
      }
    }
    return listed;
  }

  /** Delegating and undelegating have no transfer event. */
  private static boolean isBareMove(List<AbciEvent> events, int received) {
    Kind next = received + 1 < events.size() ? events.get(received + 1).kind() : null;
    return received > 0
        && next != Kind.TRANSFER
        && next != Kind.COINBASE
        && events.get(received - 1).kind() == Kind.COIN_SPENT
        && events.get(received - 1).get("amount").equals(events.get(received).get("amount"));
  }

  private @Nullable String change(AbciEvent event, String key, int sign) {
    String address = party(event, key);
    for (Coin coin : coins(event)) {
      if (address == null) {
        flow(coin.denom()).doubt = "An event moves it for no address";
      } else {
        flow(coin.denom()).add(address, sign < 0 ? coin.amount().negate() : coin.amount());
      }
    }
    return address;
  }

  /** An old multi-send names its sender only in the coin_spent before. */
  private void announce(AbciEvent event, @Nullable String spender, Listed listed) {
    String named = party(event, "sender");
    String sender = named != null ? named : spender;
    String receiver = party(event, "recipient");
    List<Coin> coins = Coin.parseAll(event.get("amount"));
    // Other modules have events of this type too.
    if (receiver != null && coins != null) {
      coins.forEach(coin -> flow(coin.denom()).announce(sender, receiver, coin.amount()));
      list(coins, sender, receiver, listed);
    }
  }

  private void issue(
      AbciEvent event, @Nullable String from, @Nullable String to, int sign, Listed listed) {
    List<Coin> coins = Coin.parseAll(event.get("amount"));
    if ((from != null || to != null) && coins != null) {
      coins.forEach(
          coin -> flow(coin.denom()).issue(sign < 0 ? coin.amount().negate() : coin.amount()));
      list(coins, from, to, listed);
    }
  }

  private void addWasm(AbciEvent event, Listed listed) {
    String contract = event.address(AbciEvent.CONTRACT);
    if (network.keepsLogsOf(contract)) {
      ArrayNode pairs = JSON.createArrayNode();
      for (List<String> pair : Lists.partition(event.attributes(), 2)) {
        if (!pair.get(0).equals(AbciEvent.CONTRACT)) {
          pairs.addArray().add(pair.get(0)).add(pair.get(1));
        }
      }
      listed.logs().add(new CosmosLog(contract, pairs.toString()));
    }
    if (network.cw20().contains(contract)) {
      Cw20Events.apply(contract, event, flow(contract), listed.transfers());
    }
  }

  private void noteRewrite(AbciEvent event) {
    String contract = event.address(AbciEvent.CONTRACT);
    if (network.cw20().contains(contract)) {
      flow(contract);
      rewritten.putIfAbsent(contract, event.kind() == Kind.INSTANTIATE);
    }
  }

  private static void list(
      List<Coin> coins, @Nullable String from, @Nullable String to, Listed listed) {
    for (Coin coin : coins) {
      listed
          .transfers()
          .add(new CosmosTransfer(coin.denom(), from, to, Amounts.toBytes(coin.amount())));
    }
  }

  private List<Coin> coins(AbciEvent event) {
    List<Coin> coins = Coin.parseAll(event.get("amount"));
    if (coins == null) {
      throw new NodeException(
          "block %d moves %s, which is no list of coins"
              .formatted(height, RpcError.printable(event.get("amount"))));
    }
    return coins;
  }

  private static @Nullable String party(AbciEvent event, String key) {
    String address = event.address(key);
    return !address.isEmpty() && IN_ADDRESS.matchesAllOf(address) ? address : null;
  }
}
