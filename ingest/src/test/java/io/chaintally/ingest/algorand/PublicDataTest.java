package io.chaintally.ingest.algorand;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Lists;
import io.chaintally.avro.AlgorandAccount;
import io.chaintally.avro.AlgorandRound;
import io.chaintally.chains.algorand.Digests;
import io.chaintally.ingest.NodeException;
import io.chaintally.schemas.Amounts;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Answers of mainnet, testnet and betanet nodes. */
class PublicDataTest {
  private static final long ROUND = 24_099_447;
  private static final String BLOCK = "testnet-24099447.block.msgpack";
  private static final String DELTA = "testnet-24099447.delta.msgpack";
  private static final ObjectMapper JSON = new ObjectMapper();

  @ParameterizedTest
  @CsvSource({"mainnet, 102, 30, 979998988000000", "testnet, 146, 44, 9800000000000000"})
  void readsAGenesis(String network, int accounts, int online, long stake) throws IOException {
    List<AlgorandAccount> all = Genesis.fromJson(JSON.readTree(bytes(network + "-genesis.json")));

    List<AlgorandAccount> voters =
        all.stream().filter(account -> account.getStatus() == 1).toList();
    assertThat(all).hasSize(accounts);
    assertThat(voters).hasSize(online).allMatch(account -> account.getVoteLast() > 0);
    assertThat(
            voters.stream()
                .mapToLong(account -> Amounts.unsigned(account.getMicroAlgos()).longValue())
                .sum())
        .isEqualTo(stake);
  }

  @Test
  void givesTransactionsTheNodesIds() throws IOException {
    NodeRound round = NodeRound.fromAlgod(ROUND, packed(BLOCK), packed(DELTA));

    JsonNode ids = JSON.readTree(bytes("testnet-24099447.txids.json")).path("blockTxids");
    assertThat(round.body().getTransactions())
        .map(transaction -> Digests.text(transaction.getId()))
        .containsExactlyElementsOf(ids.valueStream().map(JsonNode::asText).toList());
    assertThat(round.header().genesisHash())
        .isEqualTo("SGO1GKSzyE7IEPItTxCByw9x8FmnrCDexi9/cOUJOiI=");
  }

  @Test
  void hashesAHeaderAsItsCertificateDoes() throws IOException {
    Fields answer = packed(BLOCK).fields();

    Packed certified = answer.get("cert").fields().get("prop").fields().get("dig");
    assertThat(BlockHeader.of(answer.get("block").fields()).hash())
        .isEqualTo(Digests.text(certified.buffer()));
  }

  @Test
  void keepsTheHeaderFieldsThatItDoesNotKnow() throws IOException {
    BlockHeader header =
        BlockHeader.of(packed("mainnet-46816605.header.msgpack").fields().get("block").fields());

    AlgorandRound round = header.describe();
    assertThat(header.round()).isEqualTo(46_816_605);
    assertThat(round.getRewardsLevel()).isEqualTo(218_288);
    assertThat(round.getProposer()).isNotNull();
    assertThat(new Packed(round.getExtra().get("pp").array()).unsigned()).isEqualTo(10_063_000);
  }

  @Test
  void readsADeltaWithBinaryKeysAndItsGroups() throws IOException {
    Delta delta = new Delta(packed("betanet-23963123.delta.msgpack"));

    assertThat(delta.header().round()).isEqualTo(23_963_123);
    assertThat(delta.transactionIds()).hasSize(93);
    assertThat(addresses(delta)).hasSize(55);
    assertThat(packed("betanet-23963123.groupdeltas.msgpack").fields().get("Deltas").items())
        .flatMap(group -> addresses(new Delta(group.fields().get("Delta"))))
        .isNotEmpty()
        .isSubsetOf(addresses(delta));
  }

  @Test
  void refusesTheDeltaOfAnotherBlock() throws IOException {
    Packed block = packed(BLOCK);
    Packed other = packed("betanet-23963123.delta.msgpack");

    assertThatThrownBy(() -> NodeRound.fromAlgod(ROUND, block, other))
        .isInstanceOf(NodeException.class)
        .hasMessageContaining("did not send the delta");
  }

  @Test
  void refusesAnAlteredTransaction() throws IOException {
    String block = new String(bytes(BLOCK), ISO_8859_1).replace("match_orders", "match_others");
    Packed delta = packed(DELTA);

    assertThatThrownBy(
            () -> NodeRound.fromAlgod(ROUND, new Packed(block.getBytes(ISO_8859_1)), delta))
        .isInstanceOf(NodeException.class)
        .hasMessageContaining("not those of its delta");
  }

  @Test
  void refusesADeltaThatIsCutOffAnywhere() throws IOException {
    Packed block = packed(BLOCK);
    byte[] whole = bytes(DELTA);

    for (int length = 0; length < whole.length; length += 7) {
      Packed cut = new Packed(Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> NodeRound.fromAlgod(ROUND, block, cut))
          .isInstanceOf(NodeException.class);
    }
  }

  private static List<ByteBuffer> addresses(Delta delta) {
    AlgorandRound round = new AlgorandRound();
    delta.addTo(round);
    return Lists.transform(round.getAccounts(), AlgorandAccount::getAddress);
  }

  private static Packed packed(String name) throws IOException {
    return new Packed(bytes(name));
  }

  private static byte[] bytes(String name) throws IOException {
    Path file =
        Path.of(System.getProperty("chaintally.root"), "../shared/data/algorand-public", name);
    assumeTrue(Files.exists(file), "Real chain data is absent: " + file);
    return Files.readAllBytes(file);
  }
}
