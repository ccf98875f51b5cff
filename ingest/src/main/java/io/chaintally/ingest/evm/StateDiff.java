package io.chaintally.ingest.evm;

import static io.chaintally.ingest.evm.JsonFields.expect;
import static io.chaintally.ingest.evm.JsonFields.list;
import static io.chaintally.ingest.evm.JsonFields.nextField;
import static io.chaintally.ingest.evm.JsonFields.quantity;
import static io.chaintally.ingest.evm.JsonFields.text;
import static io.chaintally.ingest.evm.JsonFields.word;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.collect.Sets;
import io.chaintally.avro.EvmBalance;
import io.chaintally.chains.evm.Hex;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.RpcError;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The balances in one transaction's prestateTracer diff.
 *
 * @param error set if the node failed to trace the transaction
 */
record StateDiff(
    @Nullable ByteBuffer transactionHash, List<EvmBalance> changes, @Nullable String error) {
  private static final ByteBuffer ZERO = ByteBuffer.allocate(0);

  static Call callFor(String blockHash) {
    Map<String, Boolean> options =
        Map.of("diffMode", true, "disableCode", true, "disableStorage", true);
    return Call.of(
        "debug_traceBlockByHash",
        blockHash,
        Map.of("tracer", "prestateTracer", "tracerConfig", options));
  }

  static List<StateDiff> readAll(JsonParser json) throws IOException {
    return list(json, StateDiff::read);
  }

  private static StateDiff read(JsonParser json) throws IOException {
    expect(json, JsonToken.START_OBJECT);
    ByteBuffer hash = null;
    List<EvmBalance> changes = null;
    String error = "its answer is not a state diff";
    for (String field; (field = nextField(json)) != null; ) {
      switch (field) {
        case "txHash" -> hash = word(json);
        case "result" -> changes = readChanges(json);
        case "error" -> error = RpcError.printable(text(json));
        default -> json.skipChildren();
      }
    }
    return changes == null
        ? new StateDiff(hash, List.of(), error)
        : new StateDiff(hash, changes, null);
  }

  /** An account only in pre was deleted; one only in post started at 0. */
  private static @Nullable List<EvmBalance> readChanges(JsonParser json) throws IOException {
    expect(json, JsonToken.START_OBJECT);
    Map<ByteBuffer, Optional<ByteBuffer>> pre = null;
    Map<ByteBuffer, Optional<ByteBuffer>> post = null;
    for (String field; (field = nextField(json)) != null; ) {
      switch (field) {
        case "pre" -> pre = readAccounts(json);
        case "post" -> post = readAccounts(json);
        default -> json.skipChildren();
      }
    }
    if (pre == null || post == null) {
      return null;
    }
    List<EvmBalance> changes = new ArrayList<>();
    for (ByteBuffer address : Sets.union(pre.keySet(), post.keySet())) {
      ByteBuffer before = pre.getOrDefault(address, Optional.empty()).orElse(ZERO);
      post.getOrDefault(address, Optional.of(ZERO))
          .ifPresent(after -> changes.add(new EvmBalance(address, before, after)));
    }
    return changes;
  }

  /** A balance is empty where the diff leaves it out because it did not change. */
  private static Map<ByteBuffer, Optional<ByteBuffer>> readAccounts(JsonParser json)
      throws IOException {
    expect(json, JsonToken.START_OBJECT);
    Map<ByteBuffer, Optional<ByteBuffer>> accounts = new LinkedHashMap<>();
    for (String address; (address = nextField(json)) != null; ) {
      expect(json, JsonToken.START_OBJECT);
      ByteBuffer balance = null;
      for (String field; (field = nextField(json)) != null; ) {
        if (field.equals("balance")) {
          balance = quantity(json);
        } else {
          json.skipChildren();
        }
      }
      accounts.put(Hex.parse(address), Optional.ofNullable(balance));
    }
    return accounts;
  }
}
