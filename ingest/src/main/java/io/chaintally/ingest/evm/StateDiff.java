package io.chaintally.ingest.evm;

import static io.chaintally.ingest.evm.JsonFields.expect;
import static io.chaintally.ingest.evm.JsonFields.nextField;
import static io.chaintally.ingest.evm.JsonFields.quantity;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.collect.Sets;
import io.chaintally.avro.EvmBalance;
import io.chaintally.chains.evm.Hex;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the balances in one transaction's prestateTracer diff. */
final class StateDiff {
  static final Tracer<List<EvmBalance>> TRACER =
      new Tracer<>(
          "state diffs",
          Map.of(
              "tracer",
              "prestateTracer",
              "tracerConfig",
              Map.of("diffMode", true, "disableCode", true, "disableStorage", true)),
          StateDiff::readChanges);

  private static final ByteBuffer ZERO = ByteBuffer.allocate(0);

  private StateDiff() {}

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
