package io.chaintally.app.bitcoin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.abort;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import io.chaintally.app.bitcoin.StandInNode.Served;
import io.chaintally.app.testing.Packages;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** Real blocks, and other projects' results for them, kept beside the checkout. */
final class Recordings {
  private static final Path FOLDER = Packages.ROOT.resolve("../shared/data/bitcoin-public");
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HexFormat HEX = HexFormat.of();

  private Recordings() {}

  static void assumePresent() {
    if (!Files.isDirectory(FOLDER)) {
      String reason = "Skipped: there are no recorded blocks in " + FOLDER.normalize();
      // Maven counts skipped tests without showing why.
      System.err.println(reason);
      abort(reason);
    }
  }

  static byte[] bytes(String name) throws IOException {
    try (InputStream file = Files.newInputStream(FOLDER.resolve(name));
        InputStream plain = name.endsWith(".gz") ? new GZIPInputStream(file) : file) {
      return plain.readAllBytes();
    }
  }

  static JsonNode json(String name) throws IOException {
    return JSON.readTree(bytes(name));
  }

  static List<JsonNode> jsonLines(String name) throws IOException {
    return JSON.readerFor(JsonNode.class).<JsonNode>readValues(bytes(name)).readAll();
  }

  /** From a file in which each has a network's magic and its length in front. */
  static List<Served> framed(String name, long firstHeight) throws IOException {
    ByteBuffer file = ByteBuffer.wrap(bytes(name)).order(ByteOrder.LITTLE_ENDIAN);
    List<Served> blocks = new ArrayList<>();
    while (file.remaining() > Long.BYTES && file.getInt() != 0) {
      byte[] raw = new byte[file.getInt()];
      file.get(raw);
      blocks.add(raw(firstHeight + blocks.size(), raw));
    }
    return blocks;
  }

  static Served raw(long height, byte[] raw) {
    byte[] once = Hashing.sha256().hashBytes(raw, 0, 80).asBytes();
    return new Served(
        height, reversed(Hashing.sha256().hashBytes(once).toString()), HEX.formatHex(raw), "{}");
  }

  /** A node with the answers in one of bitcoin-etl's folders. */
  static StandInNode node(String folder, String program, String firstHash) throws IOException {
    Map<String, String> transactions = new HashMap<>();
    for (String name : list(folder, "getrawtransaction")) {
      transactions.put(json(name).get("txid").asText(), json(name).get("hex").asText());
    }
    List<Served> blocks = new ArrayList<>();
    for (String name :
        list(folder, "getblock_").stream().filter(each -> !each.contains("None")).toList()) {
      blocks.add(described(name, transactions));
    }
    blocks.sort(Comparator.comparing(Served::height));
    StandInNode node = new StandInNode(program, Map.of(0L, firstHash), blocks);
    node.transactions.putAll(transactions);
    return node;
  }

  /**
   * Puts the raw block together from a node's description. Its hash shows that this is faithful.
   */
  static Served described(String name, Map<String, String> transactions) throws IOException {
    JsonNode block = json(name);
    int count = block.get("tx").size();
    StringBuilder raw = new StringBuilder(little(block.get("version").asLong()));
    raw.append(reversed(block.path("previousblockhash").asText("0".repeat(64))));
    raw.append(reversed(block.get("merkleroot").asText()))
        .append(little(block.get("time").asLong()));
    raw.append(reversed(block.get("bits").asText())).append(little(block.get("nonce").asLong()));
    raw.append(count < 0xfd ? little(count).substring(0, 2) : "fd" + little(count).substring(0, 4));
    block
        .get("tx")
        .forEach(
            each ->
                raw.append(
                    each.isTextual()
                        ? transactions.get(each.asText())
                        : each.path("hex").asText()));
    return new Served(
        block.get("height").asLong(),
        block.get("hash").asText(),
        raw.toString(),
        new String(bytes(name), UTF_8));
  }

  private static List<String> list(String folder, String part) throws IOException {
    try (Stream<Path> files = Files.list(FOLDER.resolve(folder))) {
      return files
          .map(file -> folder + "/" + file.getFileName())
          .filter(name -> name.contains(part))
          .toList();
    }
  }

  private static String little(long number) {
    return HEX.toHexDigits(Integer.reverseBytes((int) number));
  }

  private static String reversed(String hex) {
    byte[] bytes = HEX.parseHex(hex);
    Bytes.reverse(bytes);
    return HEX.formatHex(bytes);
  }
}
