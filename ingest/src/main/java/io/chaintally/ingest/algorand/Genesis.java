package io.chaintally.ingest.algorand;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.avro.AlgorandAccount;
import io.chaintally.chains.algorand.AlgorandFormat;
import io.chaintally.ingest.NodeException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** The allocation that a network starts with: JSON from algod, msgpack from a block server. */
final class Genesis {
  private Genesis() {}

  static List<AlgorandAccount> fromJson(JsonNode genesis) {
    List<AlgorandAccount> accounts = new ArrayList<>();
    for (JsonNode entry : genesis.path("alloc")) {
      JsonNode state = entry.path("state");
      accounts.add(
          account(
              entry.path("addr").asText(), name -> state.path(name).bigIntegerValue().longValue()));
    }
    return checked(accounts);
  }

  static List<AlgorandAccount> fromMsgpack(Packed genesis) {
    List<AlgorandAccount> accounts = new ArrayList<>();
    for (Packed packed : genesis.fields().get("alloc").items()) {
      Fields entry = packed.fields();
      Fields state = entry.get("state").fields();
      accounts.add(account(entry.get("addr").text(), name -> state.get(name).unsigned()));
    }
    return checked(accounts);
  }

  private static AlgorandAccount account(String address, ToLongFunction<String> state) {
    try {
      return Quantities.account(
          AlgorandFormat.publicKey(address),
          state.applyAsLong("onl"),
          state.applyAsLong("algo"),
          0,
          state.applyAsLong("voteFst"),
          state.applyAsLong("voteLst"));
    } catch (IllegalArgumentException e) {
      throw new NodeException("the node's genesis has a bad address: " + e.getMessage(), e);
    }
  }

  private static List<AlgorandAccount> checked(List<AlgorandAccount> accounts) {
    if (accounts.isEmpty()) {
      throw new NodeException("the node's genesis allocates nothing");
    }
    return accounts;
  }
}
