package io.chaintally.app.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.chaintally.simnode.algorand.Rounds;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.zip.GZIPInputStream;

/** What a real algod answered on a private network, and what its own ledger held. */
public final class Recording implements Rounds {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path folder;
  private final byte[] genesis;
  private final List<byte[]> blocks = new ArrayList<>();
  private final List<byte[]> deltas = new ArrayList<>();
  private final JsonNode truth;

  /** Loads {@code current} or {@code rewards}, and skips the test if the data is absent. */
  public Recording(String name) throws IOException {
    folder =
        Path.of(System.getProperty("chaintally.root"), "../shared/data/algorand-private", name);
    assumeTrue(Files.isDirectory(folder), "Real chain data is absent: " + folder);
    genesis = Files.readAllBytes(folder.resolve("genesis.json"));
    try (InputStream in = unzip("rounds.jsonl.gz")) {
      for (JsonNode round : JSON.readerFor(JsonNode.class).<JsonNode>readValues(in).readAll()) {
        blocks.add(Base64.getDecoder().decode(round.path("block").asText()));
        deltas.add(Base64.getDecoder().decode(round.path("delta").asText("")));
      }
    }
    try (InputStream in = unzip("truth.json.gz")) {
      truth = JSON.readTree(in);
    }
  }

  /** The node's own answers, by kind and then by round. */
  public JsonNode truth() {
    return truth;
  }

  /** The rounds at which the truth has every account and asset. */
  public List<Long> checkpoints() {
    return truth
        .path("accounts")
        .propertyStream()
        .map(entry -> Long.valueOf(entry.getKey()))
        .sorted()
        .toList();
  }

  /** What was done on the network, each with its round, account, kind and a sentence. */
  public List<JsonNode> events() throws IOException {
    return JSON.readTree(folder.resolve("events.json").toFile()).valueStream().toList();
  }

  @Override
  public byte[] genesisJson() {
    return genesis;
  }

  @Override
  public long latest() {
    return blocks.size() - 1L;
  }

  @Override
  public byte[] block(long round) {
    return blocks.get((int) round);
  }

  @Override
  public byte[] delta(long round) {
    return deltas.get((int) round);
  }

  private InputStream unzip(String file) throws IOException {
    return new GZIPInputStream(Files.newInputStream(folder.resolve(file)));
  }
}
