package io.chaintally.app.recorded;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import io.chaintally.simnode.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;

/**
 * Every recording in one chain, since a network for each would take minutes. Only heights and
 * parent hashes change, so a block is found by its hash.
 */
final class SplicedChain {
  private SplicedChain() {}

  static List<Answers> load() throws IOException {
    List<Answers> blocks = new ArrayList<>();
    for (String name : Recordings.list("", ".json.gz")) {
      blocks.add(Answers.of(Recordings.json(name)));
    }
    List<JsonNode> logs = Recordings.jsonLines("expected/ethereum-17173049-17173050.logs.jsonl.gz");
    groups(logs, "block_hash").forEach(group -> blocks.add(fromExportedLogs(group)));
    blocks.add(mintingTheDescribedTokens());
    blocks.sort(Comparator.comparing(Answers::seconds));

    List<Answers> chain = new ArrayList<>();
    for (Answers block : blocks) {
      chain.add(
          chain.isEmpty() ? block.at(1, Answers.word(0)) : block.after(Iterables.getLast(chain)));
    }
    return chain;
  }

  private static Answers fromExportedLogs(List<JsonNode> logs) {
    String hash = logs.get(0).get("block_hash").asText();
    for (JsonNode log : logs) {
      ((ObjectNode) log).put("logIndex", Answers.hex(log.get("log_index").asLong()));
    }
    ArrayNode receipts = Json.array();
    for (List<JsonNode> group : groups(logs, "transaction_hash")) {
      receipts.add(Answers.receipt(hash, group.get(0).get("transaction_hash").asText(), group));
    }
    return Answers.around(hash, logs.get(0).get("block_timestamp").asLong(), receipts);
  }

  private static Answers mintingTheDescribedTokens() {
    String zero = Answers.word(0);
    String one = Answers.word(1);
    List<JsonNode> mints =
        Recordings.json("expected/token-metadata-calls.json")
            .propertyStream()
            .map(token -> Answers.log(token.getKey(), one, Answers.TRANSFER, zero, one))
            .toList();
    return Answers.withLogs(one, 1_500_000_000, mints);
  }

  private static Collection<List<JsonNode>> groups(List<JsonNode> logs, String field) {
    return logs.stream()
        .collect(groupingBy(log -> log.get(field), LinkedHashMap::new, toList()))
        .values();
  }
}
