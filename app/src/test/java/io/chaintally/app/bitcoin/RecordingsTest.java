package io.chaintally.app.bitcoin;

import static io.chaintally.app.bitcoin.StandInNode.MAIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import io.chaintally.app.bitcoin.StandInNode.Served;
import io.chaintally.app.testing.Indexer;
import io.chaintally.ingest.bitcoin.BitcoinSettings;
import io.chaintally.ingest.bitcoin.BitcoinSource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real blocks through the whole pipeline. Each chain is recognised from its node. */
class RecordingsTest {
  private static final String CORE = "/Satoshi:27.0.0/";
  private static final String DOGECOIN =
      "1a91e3dace36e2be3bf030a65679fe821aa1d6ef92e7c9902eb318182c355691";

  @BeforeAll
  static void needRecordings() {
    Recordings.assumePresent();
  }

  /** Insight once lacked block 1's reward, which is paid to a bare key. */
  @Test
  void theFirstBlocksOfMainnet() throws Exception {
    try (StandInNode node =
            new StandInNode(CORE, Map.of(), Recordings.framed("raw/mainnet-0-438.dat.gz", 0));
        Indexer indexer = node.index()) {
      assertThat(BitcoinSetup.balances(indexer.tables()))
          .isEqualTo(amounts(Recordings.json("raw/mainnet-0-438.derived-balances.json")));
      assertThat(indexer.sql("SELECT symbol, coverage, supply FROM tokens"))
          .containsExactly(List.of("BTC", "complete", "2190000000000"));
      assertThat(balance(indexer, "12c6DSiU4Rq3P4ZxziKxzrL5LmMBrzjrJX")).isEqualTo("5000000000");
      assertThat(balance(indexer, "1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa")).isEqualTo("0");
      assertSameAsBitcoinEtl(indexer, "btc-0");
      assertSameAsBitcoinEtl(indexer, "btc-1");
    }
  }

  @Test
  void aForkThatWins() throws Exception {
    JsonNode expected = Recordings.json("raw/reorg/derived-balances.json");
    List<Served> first = Recordings.framed("raw/reorg/blk_0_to_4.dat", 0);
    List<Served> second = new ArrayList<>(first.subList(0, 3));
    for (int height = 3; height <= 5; height++) {
      second.addAll(Recordings.framed("raw/reorg/blk_%dA.dat".formatted(height), height));
    }
    try (StandInNode node = new StandInNode(CORE, Map.of(), first);
        Indexer indexer = node.index()) {
      assertThat(BitcoinSetup.balances(indexer.tables())).isEqualTo(amounts(expected.get("tip_4")));

      node.serve(second);
      node.awaitHead(indexer);
      assertThat(BitcoinSetup.balances(indexer.tables()))
          .isEqualTo(amounts(expected.get("tip_5A")));
    }
  }

  /** A double would make 116 of its outputs wrong. */
  @Test
  void block739990() throws Exception {
    Served block = Recordings.described("verbosity3/block-739990.json.gz", Map.of());
    Map<Long, String> hashes =
        Map.of(
            0L, MAIN, 478_559L, "00000000000000000019f112ec0a9982926f1258cdcc558dd7c3b7e5dc7fa148");
    try (StandInNode node = new StandInNode("", hashes, List.of(block));
        Indexer indexer = node.index()) {
      assertThat(
              BitcoinSetup.amounts(indexer.tables(), "SELECT address, delta FROM balance_changes"))
          .isEqualTo(amounts(Recordings.json("verbosity3/block-739990.derived-deltas.json.gz")));
      assertThat(
              indexer.sql(
                  "SELECT count(fee), sum(fee), sum(inputs), sum(outputs) FROM transactions"))
          .containsExactly(List.of("645", "1983001", "2169", "1882"));
      assertThat(indexer.tables().number("SELECT countIf(address IS NULL) FROM outputs"))
          .isEqualTo(13);
      assertThat(indexer.tables().number("SELECT count(balance) FROM balance_changes")).isZero();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "btc-50001-50002, " + CORE + ", " + MAIN + ", BTC",
    "bch-91722, /Bitcoin Cash Node:27.1.0(EB32.0)/, " + MAIN + ", BCH",
    "doge-2, /Shibetoshi:1.10.0/, " + DOGECOIN + ", DOGE"
  })
  void oldNodesGiveWhatBitcoinEtlMadeOfThem(
      String folder, String program, String first, String symbol) throws Exception {
    try (StandInNode node = Recordings.node("verbosity2/" + folder, program, first);
        Indexer indexer = node.index()) {
      assertSameAsBitcoinEtl(indexer, folder);
      assertThat(indexer.get("/tokens/native").at("/data/symbol").asText()).isEqualTo(symbol);
    }
  }

  @Test
  void zcashIsRefusedByNameAndUnderAnyOtherByItsBlocks() throws Exception {
    String zcash = "00040fe8ec8471911baa1db1266ea15dd06b4a8a5c453883c000b031973dce08";
    Map.of(zcash, "shielded value", "1".repeat(64), "not in Bitcoin's format")
        .forEach(
            (first, why) ->
                assertThatThrownBy(
                        () -> {
                          try (StandInNode node =
                                  Recordings.node(
                                      "verbosity2/zec-508", "/MagicBean:2.0.1/", first);
                              BitcoinSource source =
                                  new BitcoinSource(
                                      BitcoinSetup.simulated(node.url()), coin -> {})) {
                            source.open(Map.of(), 508);
                          }
                        })
                    .hasMessageContaining(why));
  }

  @ParameterizedTest
  @ValueSource(ints = {169482, 227835, 227836, 363703, 370661, 481829})
  void laterBlocksPassTheirChecksWithTheIdsThatBitcoinjFinds(int height) throws Exception {
    byte[] raw = Recordings.bytes("raw/block-%d.bin.gz".formatted(height));
    try (StandInNode node =
            new StandInNode(CORE, Map.of(0L, MAIN), List.of(Recordings.raw(height, raw)));
        BitcoinSource source =
            new BitcoinSource(BitcoinSettings.of(null, node.url()), coin -> {})) {
      source.open(Map.of(), height);

      assertThat(source.fetch(height, 1).get(0).frame().getBitcoin().getTransactions())
          .map(each -> HexFormat.of().formatHex(each.getId().array()))
          .isEqualTo(
              Lists.transform(
                  org.bitcoinj.core.Block.read(ByteBuffer.wrap(raw)).getTransactions(),
                  each -> each.getTxId().toString()));
    }
  }

  private static void assertSameAsBitcoinEtl(Indexer indexer, String folder) throws IOException {
    for (JsonNode block : Recordings.jsonLines("verbosity2/" + folder + "/expected_blocks.json")) {
      JsonNode own = indexer.get("/blocks/" + block.get("number")).get("data");
      assertThat(own.get("hash")).isEqualTo(block.get("hash"));
      assertThat(own.get("transactions")).isEqualTo(block.get("transaction_count"));
      assertThat(Instant.parse(own.get("time").asText()).getEpochSecond())
          .isEqualTo(block.get("timestamp").asLong());
    }
    for (JsonNode expected :
        Recordings.jsonLines("verbosity2/" + folder + "/expected_transactions.json")) {
      String path = "/transactions/" + expected.get("hash").asText();
      JsonNode own = indexer.get(path).get("data");
      assertThat(own.get("fee").asText()).isEqualTo(expected.get("fee").asText());
      assertThat(own.get("value").asText()).isEqualTo(expected.get("output_value").asText());
      // It names an owner for block 0's output too, which nobody can spend.
      boolean isOwned = own.get("height").asLong() > 0;
      for (String side : List.of("inputs", "outputs")) {
        assertThat(indexer.get(path + "/" + side).get("data"))
            .map(
                each ->
                    each.get(side.equals("inputs") ? "from" : "to").asText()
                        + " "
                        + each.get("amount").asText())
            .isEqualTo(
                expected
                    .get(side)
                    .valueStream()
                    .map(
                        each ->
                            (isOwned ? each.at("/addresses/0").asText() : null)
                                + " "
                                + each.get("value"))
                    .toList());
      }
    }
  }

  private static String balance(Indexer indexer, String address) {
    return indexer
        .get("/addresses/" + address + "/balances?token=native")
        .at("/data/0/balance")
        .asText();
  }

  private static Map<String, Long> amounts(JsonNode byAddress) {
    return byAddress
        .propertyStream()
        .collect(Collectors.toMap(Map.Entry::getKey, each -> each.getValue().asLong()));
  }
}
