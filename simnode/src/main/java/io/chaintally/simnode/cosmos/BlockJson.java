package io.chaintally.simnode.cosmos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.google.common.collect.Lists;
import io.chaintally.simnode.cosmos.Block.Event;
import io.chaintally.simnode.cosmos.Block.Tx;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the results of block and block_results, without a tree: a benchmark shares the CPU. */
final class BlockJson {
  private static final String PROPOSER = "05D2E22C".repeat(5);
  private static final String SIGNATURES =
      String.join(
          ",",
          Collections.nCopies(
              4,
              "{\"block_id_flag\":2,\"validator_address\":\"%s\",\"timestamp\":\"2026-01-01T00:00:00.5Z\",\"signature\":\"%s==\"}"
                  .formatted(PROPOSER, "A".repeat(86))));

  private final StringBuilder json = new StringBuilder(1 << 14);
  private final boolean old;

  private BlockJson(boolean old) {
    this.old = old;
  }

  static byte[] block(String chainId, Block block, List<Tx> transactions) {
    return """
        {"block_id":{"hash":"%s","parts":{"total":1}},"block":{"header":{"version":{"block":"11"},\
        "chain_id":"%s","height":"%d","time":"%s","last_block_id":{"hash":"%s","parts":{"total":1}},\
        "proposer_address":"%s"},"data":{"txs":[%s]},"evidence":{"evidence":[]},\
        "last_commit":{"round":0,"signatures":[%s]}}}"""
        .formatted(
            block.hash(),
            chainId,
            block.height(),
            block.time(),
            block.parentHash(),
            PROPOSER,
            String.join(",", Lists.transform(transactions, tx -> '"' + tx.base64() + '"')),
            SIGNATURES)
        .getBytes(UTF_8);
  }

  /** The old form has base64 attributes, and two lists of block events. */
  static byte[] results(Block block, List<Tx> transactions, boolean old) {
    return new BlockJson(old).write(block, transactions);
  }

  private byte[] write(Block block, List<Tx> transactions) {
    json.append("{\"height\":\"").append(block.height()).append("\",\"txs_results\":");
    json.append(transactions.isEmpty() ? "null" : "[");
    for (Tx tx : transactions) {
      json.append("{\"code\":")
          .append(tx.code())
          .append(",\"data\":null,\"log\":\"")
          .append(tx.log());
      json.append("\",\"info\":\"\",\"gas_wanted\":\"").append(Draft.GAS_LIMIT);
      json.append("\",\"gas_used\":\"").append(40_000 + 3_000 * tx.events().size());
      json.append("\",\"events\":[");
      events(tx.events(), null);
      endList();
      json.append(",\"codespace\":\"").append(tx.code() == 0 ? "" : "sdk").append("\"},");
    }
    if (!transactions.isEmpty()) {
      endList();
    }
    json.append(old ? ",\"begin_block_events\":[" : ",\"finalize_block_events\":[");
    events(block.beginEvents(), old ? null : "BeginBlock");
    if (old) {
      endList();
      json.append(",\"end_block_events\":[");
    }
    events(block.endEvents(), old ? null : "EndBlock");
    endList();
    return json.append(",\"validator_updates\":null}").toString().getBytes(UTF_8);
  }

  private void events(List<Event> events, @Nullable String mode) {
    for (Event event : events) {
      json.append("{\"type\":\"").append(event.type()).append("\",\"attributes\":[");
      for (int i = 0; i < event.attributes().size(); i += 2) {
        attribute(event.attributes().get(i), event.attributes().get(i + 1));
      }
      if (mode != null) {
        attribute("mode", mode);
      }
      endList();
      json.append("},");
    }
  }

  private void attribute(String key, String value) {
    json.append("{\"key\":");
    text(key);
    json.append(",\"value\":");
    text(value);
    json.append(",\"index\":true},");
  }

  private void text(String text) {
    if (!old) {
      JsonStringEncoder.getInstance().quoteAsString(text, json.append('"'));
      json.append('"');
    } else if (text.isEmpty()) {
      json.append("null");
    } else {
      json.append('"').append(Base64.getEncoder().encodeToString(text.getBytes(UTF_8))).append('"');
    }
  }

  private void endList() {
    if (json.charAt(json.length() - 1) == ',') {
      json.setLength(json.length() - 1);
    }
    json.append(']');
  }
}
