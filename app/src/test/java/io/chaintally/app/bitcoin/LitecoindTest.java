package io.chaintally.app.bitcoin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.app.cli.InProcess;
import io.chaintally.app.testing.Chaintally.Outcome;
import io.chaintally.app.testing.Indexer;
import io.chaintally.ingest.bitcoin.BitcoinProbe;
import io.chaintally.ingest.bitcoin.BitcoinSettings;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against a real node: every balance is that of its scan, and the supply that of its sum. */
@Tag("full")
class LitecoindTest {
  private static final String KEY =
      "0279be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798";
  private static final String MULTISIG = "5121" + KEY + "51ae";

  /** In regtest, the next block is the first with MWEB. */
  private static final int BEFORE_MWEB = 431;

  private Litecoind node;
  private Indexer indexer;
  private String miner;

  @Test
  void spendsAReorganisationARestartAndMweb(@TempDir Path folder) throws Exception {
    try (Litecoind started = new Litecoind(folder)) {
      node = started;
      miner = node.call("getnewaddress").asText();
      mine(105, miner);
      Provider provider = new Provider(node.url(), Map.of(), node.cookie());
      BitcoinSettings settings = new BitcoinSettings(List.of(provider), null, null, Map.of(), 100);
      try (Indexer following = new BitcoinSetup().start(settings, 0)) {
        indexer = following;
        String spend = spend();
        node.call("generatetodescriptor", 1, "pk(" + KEY + ")");
        node.call("generatetodescriptor", 1, "raw(" + MULTISIG + ")");
        node.call("generatetodescriptor", 1, "raw(6a)");
        spend();
        String fork = mine(3, miner);
        assertSameAsTheNode();
        assertThat(indexer.get("/tokens/native").at("/data/symbol").asText()).isEqualTo("rLTC");
        assertThat(indexer.get("/transactions/" + spend).at("/data/fee").asLong())
            .isEqualTo(-litoshis(node.call("gettransaction", spend).get("fee")));

        node.call("invalidateblock", fork);
        node.call("generateblock", node.call("getnewaddress").asText(), List.of());
        assertSameAsTheNode();
        spend();
        mine(4, miner);
        assertSameAsTheNode();

        node.restart();
        mine(BEFORE_MWEB - node.call("getblockcount").asInt(), miner);
        node.call("sendtoaddress", node.call("getnewaddress", "", "mweb").asText(), "7.5");
        String first = mine(1, miner);
        spend();
        mine(2, miner);
        assertThat(node.call("getblock", first).has("mweb")).isTrue();
        assertSameAsTheNode();

        for (int height : List.of(BEFORE_MWEB + 3, BEFORE_MWEB)) {
          Outcome verified =
              InProcess.run(
                  List.of(
                      "verify",
                      "--all",
                      "--at",
                      height,
                      "--api",
                      indexer.apiUrl(),
                      "--rpc",
                      node.url(),
                      "--rpc-cookie",
                      node.cookie()));
          assertThat(verified.err())
              .contains("No difference", "supplies: 1")
              .doesNotContain("Not compared");
        }
      }
      assertThatThrownBy(
              () ->
                  new BitcoinProbe(
                          new Provider(node.url().replace("//", "//someone:wrong-secret@")))
                      .contact())
          .isInstanceOf(Failure.class)
          .hasMessageContainingAll("401", "--rpc-cookie")
          .hasMessageNotContaining("wrong-secret");
      try (BitcoinProbe probe =
          new BitcoinProbe(
              new Provider(
                  node.url().replace("//", "//" + Files.readString(node.cookie()) + "@")))) {
        assertThat(probe.contact().name()).contains("LitecoinCore", "Litecoin regtest");
        assertThat(probe.abilities(105, 105))
            .anyMatch(found -> found.text().contains("through getrawtransaction"));
      }
    }
  }

  /** Pays one address of each kind, and returns the last transaction. */
  @CanIgnoreReturnValue
  private String spend() throws IOException {
    String id = "";
    for (String kind : List.of("legacy", "p2sh-segwit", "bech32")) {
      id =
          node.call("sendtoaddress", node.call("getnewaddress", "", kind).asText(), "20.29")
              .asText();
    }
    return id;
  }

  /** Returns the first new block. */
  @CanIgnoreReturnValue
  private String mine(int count, String address) throws IOException {
    return node.call("generatetoaddress", count, address).get(0).asText();
  }

  private void assertSameAsTheNode() throws IOException {
    JsonNode set = node.call("gettxoutsetinfo");
    indexer.awaitBlock(set.get("height").asLong(), set.get("bestblock").asText());
    Map<String, Long> indexed = BitcoinSetup.balances(indexer.tables());
    String keyOwner =
        node.call(
                "deriveaddresses",
                node.call("getdescriptorinfo", "pkh(" + KEY + ")").get("descriptor"))
            .get(0)
            .asText();
    Map<String, String> descriptors =
        new HashMap<>(Maps.toMap(indexed.keySet(), owner -> "addr(" + owner + ")"));
    descriptors.put(keyOwner, "combo(" + KEY + ")");
    descriptors.put(
        "script-" + Hashing.sha256().hashBytes(HexFormat.of().parseHex(MULTISIG)),
        "raw(" + MULTISIG + ")");
    Map<String, Long> scanned = new HashMap<>();
    for (Map.Entry<String, String> owner : descriptors.entrySet()) {
      scanned.put(
          owner.getKey(),
          litoshis(
              node.call("scantxoutset", "start", List.of(owner.getValue())).get("total_amount")));
    }

    assertThat(indexed).isEqualTo(scanned);
    assertThat(indexer.get("/tokens/native").at("/data/supply").asLong())
        .isEqualTo(litoshis(set.get("total_amount")));
  }

  private static long litoshis(JsonNode coins) {
    return coins.decimalValue().movePointRight(8).longValueExact();
  }
}
