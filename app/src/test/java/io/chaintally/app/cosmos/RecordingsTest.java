package io.chaintally.app.cosmos;

import static io.chaintally.app.cosmos.RecordedChain.FOLDER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import io.chaintally.app.testing.CosmosSetup;
import io.chaintally.app.testing.Indexer;
import io.chaintally.chains.Moment;
import io.chaintally.ingest.IndexRange;
import io.chaintally.ingest.cosmos.CosmosSettings;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Real blocks and a real genesis, through the whole pipeline. */
class RecordingsTest {
  private static final CosmosSettings DEFAULTS = CosmosSettings.of(Set.of(), Set.of());

  /** Its one transaction panicked, on an SDK that then took the fee without an event. */
  private static final String SILENT_FEE = "cronostestnet_338-3-140108";

  @BeforeAll
  static void assumePresent() {
    if (!Files.isDirectory(FOLDER)) {
      // Maven counts skipped tests without showing why.
      System.err.println("Skipped: there are no recorded blocks in " + FOLDER.normalize());
    }
    assumeTrue(Files.isDirectory(FOLDER));
  }

  @Test
  void everyFolderGivesItsDeltas() throws Exception {
    List<Path> folders =
        MoreFiles.listFiles(FOLDER).stream()
            .filter(Files::isDirectory)
            .sorted(
                Comparator.<Path, Boolean>comparing(folder -> !folder.endsWith(SILENT_FEE))
                    .thenComparing(Comparator.naturalOrder()))
            .toList();
    assertThat(folders).hasSizeGreaterThanOrEqualTo(21);
    try (RecordedChain chain = new RecordedChain("spliced-1", folders);
        Indexer indexer = CosmosSetup.start(DEFAULTS, CosmosSetup.ALL, 1, chain.url())) {
      CosmosSetup.awaitDone(indexer, folders.size());

      for (int height = 1; height <= folders.size(); height++) {
        Path folder = folders.get(height - 1);
        List<List<String>> expected = new ArrayList<>();
        RecordedChain.read(folder.resolve("derived-deltas.json"))
            .forEachEntry(
                (denom, deltas) ->
                    deltas.forEachEntry(
                        (address, delta) -> expected.add(List.of(denom, address, delta.asText()))));
        assertThat(
                indexer.sql(
                    "SELECT token, address, delta FROM balance_changes WHERE height = " + height))
            .as(folder.toString())
            .containsExactlyInAnyOrderElementsOf(expected);
        assertThat(
                indexer.sql(
                    "SELECT success FROM transactions WHERE height = %d ORDER BY position"
                        .formatted(height)))
            .isEqualTo(
                chain
                    .results(height)
                    .path("txs_results")
                    .valueStream()
                    .map(tx -> List.of(String.valueOf(tx.path("code").asInt() == 0)))
                    .toList());
      }
      assertThat(indexer.tables().number("SELECT count(balance) FROM balance_changes")).isZero();
      assertThat(
              indexer.sql("SELECT token, coverage_reason FROM tokens WHERE coverage != 'partial'"))
          .containsExactly(
              List.of(
                  "basetcro",
                  "A failed transaction may have paid a fee that neither an event nor the node's state shows at height 1."));

      // Ethermint's events state the hash, and Celestia's blobs hide the transaction inside them.
      assertThat(indexer.get("/transactions/" + txHashIn(chain, folders)).at("/data/type").asText())
          .isEqualTo("MsgEthereumTx");
      assertThat(
              indexer
                  .tables()
                  .number("SELECT count() FROM transactions WHERE type = 'MsgPayForBlobs'"))
          .isEqualTo(3);
      assertThat(indexer.get("/tokens/native").at("/data/coverageReason").asText())
          .contains("--native-denom");
    }
  }

  @Test
  void aShortenedGenesisGivesItsBalancesAndIsPartial() throws Exception {
    Path file = FOLDER.resolve("mocha-4-genesis.json.gz");
    JsonNode state = RecordedChain.read(file).get("app_state");
    Map<String, BigInteger> held = new TreeMap<>();
    state
        .at("/bank/balances")
        .forEach(
            each ->
                held.put(
                    each.get("address").asText(),
                    new BigInteger(each.at("/coins/0/amount").asText())));
    assertThat(held).hasSize(100);

    // That block moves nothing, and the genesis transaction is by none of the 100 holders.
    try (RecordedChain chain =
            new RecordedChain("mocha-4", List.of(FOLDER.resolve("dydx-12791634")));
        Indexer indexer =
            CosmosSetup.start(
                DEFAULTS.withGenesis(file),
                new IndexRange(new Moment.Height(0), null),
                1,
                chain.url())) {
      CosmosSetup.awaitDone(indexer, 1);

      assertThat(CosmosSetup.balances(indexer.tables()))
          .isEqualTo(
              held.entrySet().stream()
                  .map(each -> List.of("utia", each.getKey(), each.getValue().toString()))
                  .toList());
      JsonNode coin = indexer.get("/tokens/native").get("data");
      assertThat(
              Stream.of("id", "symbol", "decimals", "coverage", "supply")
                  .map(name -> coin.get(name).asText()))
          .containsExactly("utia", "TIA", "6", "partial", "null");
      assertThat(coin.get("coverageReason").asText()).contains("do not add up to the supply");
    }
  }

  private static String txHashIn(RecordedChain chain, List<Path> folders) {
    return chain
        .results(folders.indexOf(FOLDER.resolve("cronostestnet_338-3-27101811")) + 1)
        .findParents("key")
        .stream()
        .filter(attribute -> attribute.get("key").asText().equals("txHash"))
        .findFirst()
        .orElseThrow()
        .get("value")
        .asText();
  }
}
