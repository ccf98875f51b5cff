package io.chaintally.app.cosmos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import io.chaintally.app.testing.Packages;
import io.chaintally.simnode.Faults;
import io.chaintally.simnode.Json;
import io.chaintally.simnode.JsonRpcServer;
import io.chaintally.simnode.RpcCall;
import io.chaintally.simnode.RpcError;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/** Blocks of several real chains as blocks 1, 2, ... of one, behind a node that has no state. */
final class RecordedChain implements AutoCloseable {
  static final Path FOLDER = Packages.ROOT.resolve("../shared/data/cosmos-public");

  private final String chainId;
  private final List<ObjectNode> blocks = new ArrayList<>();
  private final List<ObjectNode> results = new ArrayList<>();
  private final JsonRpcServer server;

  RecordedChain(String chainId, List<Path> folders) throws IOException {
    this.chainId = chainId;
    for (Path folder : folders) {
      ObjectNode ran = result(folder.resolve("block_results.json.gz"));
      Path file = folder.resolve("block.json.gz");
      ObjectNode block =
          Files.exists(file) ? result(file) : standIn(ran.path("txs_results").size());
      String height = Integer.toString(blocks.size() + 1);
      block
          .withObject("/block/header")
          .put("chain_id", chainId)
          .put("height", height)
          .put("time", Instant.EPOCH.plusSeconds(blocks.size()).toString());
      block
          .withObject("/block/header/last_block_id")
          .put(
              "hash",
              blocks.isEmpty() ? "" : blocks.get(blocks.size() - 1).at("/block_id/hash").asText());
      blocks.add(block);
      results.add(ran.put("height", height));
    }
    server = new JsonRpcServer(this::answer, new Faults(0), 0);
  }

  static JsonNode read(Path file) throws IOException {
    try (InputStream stored = Files.newInputStream(file)) {
      return Json.read(
          (file.toString().endsWith(".gz") ? new GZIPInputStream(stored) : stored).readAllBytes());
    }
  }

  URI url() {
    return server.url();
  }

  JsonNode results(int height) {
    return results.get(height - 1);
  }

  @Override
  public void close() {
    server.close();
  }

  private byte[] answer(RpcCall call) {
    return Json.bytes(
        switch (call.method()) {
          case "status" ->
              Map.of(
                  "node_info",
                  Map.of("network", chainId),
                  "sync_info",
                  Map.of("latest_block_height", "" + blocks.size()));
          case "block" -> blocks.get(call.param(0).asInt() - 1);
          case "block_results" -> results(call.param(0).asInt());
          default -> throw new RpcError(-32601, "Method not found");
        });
  }

  /** For a folder that has only the results. */
  private ObjectNode standIn(int transactions) {
    ObjectNode block = Json.object();
    block
        .putObject("block_id")
        .put("hash", Hashing.sha256().hashInt(blocks.size()).toString().toUpperCase(Locale.ROOT));
    ArrayNode txs = block.withArray("/block/data/txs");
    IntStream.range(0, transactions)
        .forEach(i -> txs.add((blocks.size() + "/" + i).getBytes(UTF_8)));
    return block;
  }

  private static ObjectNode result(Path file) throws IOException {
    JsonNode answer = read(file);
    return (ObjectNode) (answer.has("result") ? answer.get("result") : answer);
  }
}
