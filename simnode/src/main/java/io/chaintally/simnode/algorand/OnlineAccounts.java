package io.chaintally.simnode.algorand;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.chaintally.simnode.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessageUnpacker;
import org.msgpack.value.Value;
import org.msgpack.value.ValueFactory;

/** The accounts that are online after a round of any history, as seeds list them. */
public final class OnlineAccounts {
  private OnlineAccounts() {}

  /** In the format of Chaintally's export file. */
  public static ObjectNode export(Rounds rounds, long round) {
    JsonNode genesis = genesis(rounds);
    ObjectNode export = Json.object().put("format", 1);
    export.put("genesisId", genesis.path("network").asText() + "-" + genesis.path("id").asText());
    ArrayNode accounts = export.put("round", round).putArray("accounts");
    after(rounds, round)
        .forEach(
            (address, account) ->
                accounts
                    .addObject()
                    .put("address", address)
                    .put("microAlgos", Long.toString(account.microAlgos()))
                    .put("rewardsBase", account.rewardsBase())
                    .put("voteFirst", account.voteFirst())
                    .put("voteLast", account.voteLast()));
    return export;
  }

  static NavigableMap<String, Account> after(Rounds rounds, long round) {
    NavigableMap<String, Account> accounts = new TreeMap<>();
    for (JsonNode entry : genesis(rounds).path("alloc")) {
      JsonNode state = entry.path("state");
      accounts.put(
          entry.path("addr").asText(),
          new Account(
              state.path("onl").asInt(),
              state.path("algo").asLong(),
              0,
              state.path("voteFst").asLong(),
              state.path("voteLst").asLong()));
    }
    for (long next = 1; next <= round; next++) {
      for (Value changed :
          field(field(unpack(rounds.delta(next)), "Accts"), "Accts").asArrayValue()) {
        accounts.put(
            Hashes.address(field(changed, "Addr").asRawValue().asByteArray()),
            new Account(
                (int) number(changed, "Status"),
                number(changed, "MicroAlgos"),
                number(changed, "RewardsBase"),
                number(changed, "VoteFirstValid"),
                number(changed, "VoteLastValid")));
      }
    }
    accounts.values().removeIf(account -> !account.isOnline());
    return accounts;
  }

  static JsonNode genesis(Rounds rounds) {
    try {
      return Json.read(rounds.genesisJson());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Value unpack(byte[] bytes) {
    try (MessageUnpacker in = MessagePack.newDefaultUnpacker(bytes)) {
      return in.unpackValue();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Value field(Value map, String name) {
    return requireNonNull(map.asMapValue().map().get(ValueFactory.newString(name)));
  }

  private static long number(Value map, String name) {
    return field(map, name).asIntegerValue().asLong();
  }
}
