package io.chaintally.app.cli;

import static io.chaintally.app.cli.WalletUser.sums;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.chaintally.app.testing.Chaintally.Outcome;
import io.chaintally.simnode.bitcoin.BitcoinChain;
import io.chaintally.simnode.bitcoin.BitcoinConfig;
import io.chaintally.simnode.bitcoin.BitcoinNode;
import io.chaintally.simnode.bitcoin.BlockchairServer;
import io.chaintally.simnode.bitcoin.ElectrumServer;
import io.chaintally.simnode.bitcoin.Lookups;
import io.chaintally.simnode.bitcoin.Output;
import io.chaintally.simnode.bitcoin.Script;
import io.chaintally.simnode.bitcoin.Tx;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bitcoin without an index, against the simulated chain's own transactions. */
class WalletProvidersTest {
  /** Its Base58 addresses are those of the simulated chain, and all three providers serve it. */
  private static final String NETWORK = "bitcoin-testnet";

  private static final BitcoinChain CHAIN = new BitcoinChain(BitcoinConfig.small(7));

  private static BitcoinNode esplora;
  private static ElectrumServer electrum;
  private static BlockchairServer blockchair;
  private static List<String> mine;

  @TempDir Path folder;
  private WalletUser user;

  @BeforeAll
  static void serve() throws IOException {
    CHAIN.mine(70);
    esplora = BitcoinNode.esplora(CHAIN);
    electrum = new ElectrumServer(CHAIN);
    blockchair = new BlockchairServer(CHAIN, "bitcoin/testnet");
    mine = CHAIN.busiest(Script.Kind.SCRIPTHASH, 2);
  }

  @AfterAll
  static void stop() throws IOException {
    esplora.close();
    electrum.close();
    blockchair.close();
  }

  @BeforeEach
  void newBook() {
    user = new WalletUser(folder.resolve("wallet.db"));
  }

  @AfterEach
  void mend() {
    Stream.of("esplora", "electrum", "blockchair").forEach(kind -> lookups(kind).mend());
  }

  @ParameterizedTest
  @ValueSource(strings = {"esplora", "electrum", "blockchair"})
  void aLongHistoryIsWholeIsCachedAndFollowsAReorganisation(String kind) throws IOException {
    use(kind);
    assertThat(touching()).hasSizeGreaterThan(50);
    assertMatchesTheChain();
    int requests = lookups(kind).requests();
    assertMatchesTheChain();
    assertThat(lookups(kind).requests()).isEqualTo(requests);

    CHAIN.reorganise(4, 6);
    electrum.hangUp();
    user.does("refresh");

    assertMatchesTheChain();
  }

  @Test
  void aProviderOfAnotherChainIsNotUsed() {
    Outcome refused = user.runs("use", "bitcoin", "--provider", provider("electrum"));

    assertThat(refused.err()).contains("serves another chain than bitcoin");
    assertThat(user.runs("use").out()).isEmpty();
  }

  /** BitBook's issue 79. */
  @ParameterizedTest
  @CsvSource({"esplora, electrum", "electrum, blockchair", "blockchair, esplora"})
  void aListThatIsShorterThanItsOwnTotalGoesToTheNextProvider(String liar, String honest) {
    lookups(liar).omitOldest();
    use(liar);

    Outcome alone = user.runs("balance", "--format", "json");
    assertThat(alone.status()).isOne();
    assertThat(alone.out()).contains("\"complete\" : false");
    assertThat(alone.err()).contains("INCOMPLETE", mine.get(0), "and says that");

    use(liar, honest);
    assertMatchesTheChain();
  }

  /** BitBook's issue 69. */
  @Test
  void aTransactionThatCannotBeFetchedIsNeverLeftOutInSilence() {
    use("blockchair");
    String spend =
        touching().stream().filter(one -> change(one) < 0).findFirst().orElseThrow().id();
    blockchair.lookups().fail(spend);
    Path export = folder.resolve("export.csv");

    Outcome listed = user.runs("transactions");

    assertThat(listed.status()).isOne();
    assertThat(listed.out()).contains(spend);
    assertThat(listed.err()).contains("INCOMPLETE: Could not get transaction " + spend, "HTTP 435");
    assertThat(user.runs("export", "neighbours", "--output", export).status()).isOne();
    assertThat(export).doesNotExist();

    blockchair.lookups().mend();
    user.does("export", "--output", export);
    assertThat(export).content().hasLineCount(touching().size() + 1).doesNotContain(",false");
  }

  /** BitBook's issue 84. */
  @ParameterizedTest
  @ValueSource(strings = {"esplora", "electrum", "blockchair"})
  void aTransactionShowsItsEffectOnMeAndTheValue(String kind) {
    use(kind);
    user.does("price", "native", "BTC/EUR", "--constant", "30000");
    Tx spend = touching().stream().filter(one -> change(one) < 0).findFirst().orElseThrow();

    List<JsonNode> lines = user.rows("transaction", spend.id().toUpperCase(Locale.ROOT));

    assertThat(sums(lines, "kind", "baseUnits"))
        .isEqualTo(
            Maps.transformValues(
                Map.of(
                    "input",
                    spend.value() + spend.fee(),
                    "output",
                    spend.value(),
                    "fee",
                    spend.fee(),
                    "net effect",
                    change(spend)),
                BigInteger::valueOf));
    assertThat(new BigDecimal(Iterables.getLast(lines).get("value").asText()))
        .isEqualByComparingTo(BigDecimal.valueOf(change(spend) * 30_000, 8));
    assertThat(user.does("transaction", spend.id()))
        .contains("At height " + spend.outputs().get(0).height());
    assertThat(user.runs("transaction", "0".repeat(64)).err()).contains("has no transaction");
  }

  @ParameterizedTest
  @CsvSource({
    "bitcoin-cash, qpm2qsznhks23z7629mms6s4cwef74vcwvy22gdx6a, BCH",
    "bitcoin-sv, 1BpEi6DfDAUFd7GtittLSdBeYJvcoaVggu, BSV"
  })
  void blockchairServesTheForksUnderTheirOwnAddresses(
      String network, String spelling, String symbol) {
    try (BlockchairServer fork = new BlockchairServer(CHAIN, network)) {
      fork.alias(spelling, mine.get(0));
      user.does("owned", "1BpEi6DfDAUFd7GtittLSdBeYJvcoaVggu", "--provider", provider("esplora"));
      user.does("use", network, "--provider", "blockchair=" + fork.url() + "?key=secret-key");
      user.does("copy-notes", "bitcoin");

      JsonNode balance = user.rows("balance").get(0);

      assertThat(balance.get("symbol").asText()).isEqualTo(symbol);
      assertThat(balance.get("balance").asLong())
          .isEqualTo(CHAIN.balances(CHAIN.height()).getOrDefault(mine.get(0), 0L));
      assertThat(user.does("use")).contains(network).doesNotContain("secret-key");
    }
  }

  @Test
  void notesSurviveAnExportAndARefusedImportChangesNothing() throws IOException {
    use("esplora");
    Tx some = touching().get(0);
    user.does("describe", mine.get(0), "=1+1; Zoë's \"savings\"");
    user.does("describe", some.id(), "Rent,", "May");
    Path file = folder.resolve("notes.csv");
    user.does("export", "notes", "--output", file);
    WalletUser other = new WalletUser(folder.resolve("other.db"));
    other.does("use", NETWORK, "--provider", provider("esplora"));
    Path bad =
        Files.writeString(
            folder.resolve("bad.csv"), "Address;Label\n" + mine.get(0) + ";A\nnonsense;B\n");
    Path dump =
        Files.writeString(
            folder.resolve("channels.json"),
            "{'channels':[{'channel_point':'%s:0','initiator':true,'remote_pubkey':'02'}]}"
                .formatted(some.id())
                .replace('\'', '"'));
    esplora.lookups().fail(some.id());

    assertThat(other.runs("import", bad, "--as", "owned").err()).contains("bad.csv, line 3");
    assertThat(other.runs("import-lnd", dump).err()).contains("Nothing was imported");
    assertThat(other.rows("notes")).isEmpty();

    other.does("import", file);
    assertThat(other.rows("notes")).hasSize(3).isEqualTo(user.rows("notes"));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    esplora.lookups().mend();
    other.does("import-lnd", dump);
    assertThat(other.does("notes")).contains("Rent, May").doesNotContain("Channel opened");
  }

  private void use(String... kinds) {
    List<String> words = new ArrayList<>(List.of("use", NETWORK));
    Stream.of(kinds).forEach(kind -> words.addAll(List.of("--provider", provider(kind))));
    user.does(words.toArray());
    mine.forEach(address -> user.does("owned", address));
  }

  private void assertMatchesTheChain() {
    List<JsonNode> rows = user.accountsFor(mine, Map.of("native", CHAIN.balances(CHAIN.height())));
    assertThat(
            rows.stream()
                .map(
                    row ->
                        Stream.of("transaction", "time", "change", "fee")
                            .map(field -> row.get(field).asText())
                            .toList()))
        .containsExactlyInAnyOrderElementsOf(
            Lists.transform(
                touching(),
                one ->
                    List.of(
                        one.id(),
                        CHAIN.at(one.outputs().get(0).height()).time().toString(),
                        "" + change(one),
                        fee(one))));
  }

  private static String fee(Tx transaction) {
    if (change(transaction) >= 0 || transaction.fee() == 0) {
      return "0";
    }
    return transaction.spent().stream().allMatch(WalletProvidersTest::isMine)
        ? "" + transaction.fee()
        : "null";
  }

  private static List<Tx> touching() {
    return LongStream.rangeClosed(1, CHAIN.height())
        .mapToObj(CHAIN::at)
        .flatMap(block -> block.transactions().stream())
        .filter(
            one ->
                Stream.concat(one.spent().stream(), one.outputs().stream())
                    .anyMatch(WalletProvidersTest::isMine))
        .toList();
  }

  private static long change(Tx transaction) {
    return sum(transaction.outputs()) - sum(transaction.spent());
  }

  private static long sum(List<Output> outputs) {
    return outputs.stream().filter(WalletProvidersTest::isMine).mapToLong(Output::amount).sum();
  }

  private static boolean isMine(Output output) {
    return output.script().kind() == Script.Kind.SCRIPTHASH
        && mine.contains(output.script().owner());
  }

  private static String provider(String kind) {
    return kind
        + "="
        + Map.of(
                "esplora",
                esplora.url(),
                "electrum",
                electrum.url(),
                "blockchair",
                blockchair.url())
            .get(kind);
  }

  private static Lookups lookups(String kind) {
    return Map.of(
            "esplora",
            esplora.lookups(),
            "electrum",
            electrum.lookups(),
            "blockchair",
            blockchair.lookups())
        .get(kind);
  }
}
