package io.chaintally.app.bitcoin;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.clickhouse.client.api.Client;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.chaintally.app.BackupFile;
import io.chaintally.app.NewEpoch;
import io.chaintally.app.cli.InProcess;
import io.chaintally.app.cli.WalletUser;
import io.chaintally.app.embedded.Services;
import io.chaintally.app.served.Contract;
import io.chaintally.app.testing.Chaintally.Outcome;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Stack;
import io.chaintally.ingest.bitcoin.BitcoinSettings;
import io.chaintally.simnode.bitcoin.BitcoinChain;
import io.chaintally.simnode.bitcoin.BitcoinConfig;
import io.chaintally.simnode.bitcoin.BitcoinNode;
import io.chaintally.simnode.bitcoin.Output;
import io.chaintally.simnode.bitcoin.Script;
import io.chaintally.simnode.bitcoin.Tx;
import io.chaintally.sink.Lease;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One network that has been through faults, reorganisations and a restore, asked in every way. */
class SimulatedChainTest {
  private static final BitcoinSetup SETUP = new BitcoinSetup();

  private static LiveBitcoin live;
  private static BitcoinChain chain;
  private static Indexer indexer;

  @BeforeAll
  static void index(@TempDir Path folder) throws Exception {
    live = new LiveBitcoin(81);
    chain = live.chain;
    BitcoinSettings nodes = BitcoinSetup.simulated(live.core.url(), live.esplora.url());
    Services services = Stack.platform().services();
    try (Client clickHouse = services.writer().connect()) {
      indexer = SETUP.start(nodes, 0);
      follow(0, 0);
      follow(3, 1);
      BackupFile.write(folder.resolve("backup"), clickHouse, List.of(SETUP.network()), null);
      indexer.close();
      // The backup ends at the final block, so the later ones spend from the seeded store.
      try (BackupFile backup = BackupFile.open(folder.resolve("backup"))) {
        new NewEpoch(services, clickHouse, SETUP.network(), new Lease(clickHouse, SETUP.network()))
            .restore(backup);
      }
    }
    indexer = SETUP.start(nodes, 0);
    follow(0, 1);
    follow(1, 0);
    follow(20, 2);
    live.core.faults().inject(0);
    live.esplora.faults().inject(0);
  }

  private static void follow(int depth, int added) {
    live.step(depth, added);
    indexer.awaitBlock(chain.height(), chain.head().hash());
  }

  @AfterAll
  static void stop() {
    indexer.close();
    live.close();
  }

  @Test
  void aWalletBookSaysTheSameFromTheIndexAsFromEsplora(@TempDir Path folder) throws Exception {
    List<String> mine = chain.busiest(Script.Kind.WITNESS_V0_KEYHASH, 2);
    WalletUser indexed = WalletUser.of(indexer);
    WalletUser provided = new WalletUser(folder.resolve("wallet.db"));
    provided.does("use", "bitcoin-regtest", "--provider", "esplora=" + live.esplora.url());
    Map<String, Map<String, Long>> truth = Map.of("native", chain.balances(chain.height()));

    assertThat(indexed.accountsFor(mine, truth)).isEqualTo(provided.accountsFor(mine, truth));
    List<JsonNode> neighbours = indexed.rows("neighbours");
    assertThat(neighbours).isNotEmpty().isEqualTo(provided.rows("neighbours"));
    String hash = neighbours.get(neighbours.size() - 1).get("transaction").asText();
    assertThat(indexed.rows("transaction", hash)).isEqualTo(provided.rows("transaction", hash));
  }

  /** After a reorganisation, two Electrum servers once disagreed on a balance. */
  @Test
  void everyViewIsThatOfAFreshIndex() throws Exception {
    live.assertSameAsACleanRun(indexer.tables());

    assertThat(indexer.get("/status").at("/data/epoch").asLong()).isGreaterThan(1);
    assertThat(live.core.faults().injected()).isPositive();
    assertThat(live.esplora.faults().injected()).isPositive();
  }

  /** dcrdata once lost the spends of the block that caused a reorganisation. */
  @Test
  void everyInputOutputAndFeeIsTheLedgers() {
    List<List<String>> inputs = new ArrayList<>();
    List<List<String>> outputs = new ArrayList<>();
    List<List<String>> sums = new ArrayList<>();
    for (Tx each : transactions()) {
      for (Output spent : each.spent()) {
        inputs.add(
            row(
                each.id(),
                each.spent().indexOf(spent),
                spent.script().owner(),
                spent.amount(),
                spent.transaction(),
                spent.index()));
      }
      for (Output made : each.outputs()) {
        outputs.add(
            row(
                each.id(),
                made.index(),
                made.isSpendable() ? made.script().owner() : null,
                made.amount()));
      }
      sums.add(
          row(each.id(), each.value(), each.fee(), each.spent().size(), each.outputs().size()));
    }

    assertThat(chain.head().transactions()).hasSizeGreaterThan(1);
    assertThat(
            indexer.sql(
                "SELECT tx_hash, number, address, amount, spent_tx_hash, spent_number FROM inputs ORDER BY tx_hash, number"))
        .isEqualTo(byHash(inputs));
    assertThat(
            indexer.sql(
                "SELECT tx_hash, number, address, amount FROM outputs ORDER BY tx_hash, number"))
        .isEqualTo(byHash(outputs));
    assertThat(
            indexer.sql("SELECT hash, value, fee, inputs, outputs FROM transactions ORDER BY hash"))
        .isEqualTo(byHash(sums));
    assertThat(indexer.tables().number("SELECT sum(volume) FROM token_days"))
        .isEqualTo(transactions().stream().mapToLong(Tx::value).sum());
  }

  @Test
  void anAddressListsItsTransactionsWithTheirNetChange() {
    String owner = busiest();
    List<String> expected = new ArrayList<>();
    for (Tx each : Lists.reverse(transactions())) {
      List<Output> made = each.outputs().stream().filter(output -> owns(owner, output)).toList();
      List<Output> spent = each.spent().stream().filter(output -> owns(owner, output)).toList();
      if (!made.isEmpty() || !spent.isEmpty()) {
        expected.add(each.id() + " " + (sum(made) - sum(spent)));
      }
    }

    List<String> listed = new ArrayList<>();
    for (String cursor = ""; cursor != null; ) {
      JsonNode page =
          indexer.get(
              "/addresses/"
                  + owner
                  + "/transactions?limit=37"
                  + (cursor.isEmpty() ? "" : "&cursor=" + cursor));
      page.get("data")
          .forEach(
              each -> listed.add(each.get("hash").asText() + " " + each.get("change").asText()));
      cursor = page.get("next").textValue();
    }
    assertThat(listed).hasSizeGreaterThan(37).isEqualTo(expected);
    assertThat(indexer.get("/addresses/" + owner).at("/data/transactions").asInt())
        .isEqualTo(expected.size());
  }

  @Test
  void theRoutesOfATransactionKeepToTheirDocument() throws Exception {
    Tx sent =
        transactions().stream().filter(each -> each.spent().size() == 3).findFirst().orElseThrow();
    Contract contract = new Contract(fetch("/openapi.json").body());
    for (String route : List.of("", "/inputs", "/outputs", "/transfers")) {
      HttpResponse<String> reply =
          fetch("/api/v1/%s/transactions/%s%s".formatted(indexer.network(), sent.id(), route));
      assertThat(reply.statusCode()).isEqualTo(200);
      contract.check(
          contract.paths().get("/api/v1/{network}/transactions/{hash}" + route).get("get"), reply);
    }

    String path = "/transactions/" + sent.id().toUpperCase(Locale.ROOT);
    JsonNode first = indexer.get(path + "/inputs?limit=2");
    JsonNode last = indexer.get(path + "/inputs?cursor=" + first.get("next").asText());
    assertThat(
            Iterables.concat(
                first.findValuesAsText("spentTransaction"),
                last.findValuesAsText("spentTransaction")))
        .containsExactlyElementsOf(Lists.transform(sent.spent(), Output::transaction));
    assertThat(indexer.get(path + "/outputs").findValuesAsText("amount"))
        .isEqualTo(Lists.transform(sent.outputs(), output -> Long.toString(output.amount())));
    assertThat(indexer.get(path).at("/data/fee").asLong()).isEqualTo(sent.fee());
    assertThat(indexer.ask("/transactions/" + "0".repeat(64) + "/inputs").status()).isEqualTo(404);
  }

  @Test
  void thePagesShowInputsAndOutputsAndNothingOfOtherFamilies() throws Exception {
    Tx sent = Iterables.getLast(chain.head().transactions());
    String home = "/" + indexer.network();
    String address = home + "/addresses/" + busiest();
    for (String page :
        List.of(
            home,
            home + "/holders?token=native",
            home + "/blocks/100",
            home + "/transactions",
            home + "/charts",
            home + "/tokens/native",
            home + "/tokens/native/movers",
            home + "/transactions/" + sent.id() + "/inputs",
            address,
            address + "/transactions",
            address + "/transfers",
            address + "/changes")) {
      HttpResponse<String> reply = fetch(page);
      assertThat(reply.statusCode()).as(page).isEqualTo(200);
      assertThat(reply.body()).as(page).doesNotContain("notice error", "Gas", "NFT", ">null");
    }

    assertThat(fetch(home + "/transactions/" + sent.id()).body())
        .contains("aria-label=\"Inputs\"", "aria-label=\"Outputs\"", "Fee")
        .contains(
            sent.spent().get(0).transaction(),
            requireNonNull(Iterables.getLast(sent.outputs()).script().owner()));
  }

  @Test
  void aPastListIsExportedAndAnAddressOfAnotherChainIsRefused() throws Exception {
    List<String> lines =
        fetch("/api/v1/" + indexer.network() + "/tokens/native/export?at=50&format=csv")
            .body()
            .lines()
            .toList();
    List<String> columns = Splitter.on(',').splitToList(lines.get(0));

    assertThat(
            lines.stream()
                .skip(1)
                .map(Splitter.on(',')::splitToList)
                .collect(
                    Collectors.toMap(
                        row -> row.get(columns.indexOf("address")),
                        row -> Long.valueOf(row.get(columns.indexOf("balance"))))))
        .isEqualTo(chain.balances(50));
    assertThat(run("balance", "1BpEi6DfDAUFd7GtittLSdBeYJvcoaVggu").err())
        .contains("an address of Bitcoin regtest");
  }

  @Test
  void verifyFindsBareKeysAndOddScriptsAlsoAtAPastBlock() {
    long past = chain.height() - 4;
    for (BitcoinNode node : List.of(live.core, live.esplora)) {
      Outcome outcome =
          run(
              "verify",
              "--sample",
              node.equals(live.core) ? 1000 : 10,
              "--at",
              past,
              "--rpc",
              node.url());

      assertThat(outcome.status()).as(outcome.toString()).isZero();
      assertThat(outcome.err())
          .contains(
              node.equals(live.core)
                  ? "compared: %d, supplies: 1".formatted(chain.balances(past).size())
                  : "supplies: 0");
    }
  }

  @Test
  void verifyRefusesWhatTheNodeCannotTell() {
    try (BitcoinNode old = BitcoinNode.core(chain);
        BitcoinNode other = BitcoinNode.core(new BitcoinChain(BitcoinConfig.small(82)))) {
      assertThat(run("verify", "--at", 140, "--rpc", old.url()).err())
          .contains("does not give the outputs", "Leave out --at");
      assertThat(run("verify", "--rpc", other.url()).err())
          .contains("Cannot compare: no node has block");
    }
  }

  @Test
  void checkNamesEachKindOfNodeAndOneOfAnotherChain() {
    try (BitcoinNode other = BitcoinNode.core(new BitcoinChain(BitcoinConfig.small(82)))) {
      List<Object> words = new ArrayList<>(List.of("check", "--network", indexer.network()));
      Stream.of(live.core, live.esplora, other).forEach(node -> words.add("--rpc=" + node.url()));
      words.addAll(Stack.options());

      assertThat(InProcess.run(words).out())
          .contains("A node /Simnode:1.0/", "An Esplora server", "which passes its checks")
          .containsPattern("FAIL .*provider 3 .*not the chain of the stored");
    }
  }

  private static List<Tx> transactions() {
    return LongStream.rangeClosed(0, chain.height())
        .mapToObj(chain::at)
        .flatMap(block -> block.transactions().stream())
        .toList();
  }

  private static String busiest() {
    return indexer
        .sql("SELECT address FROM inputs GROUP BY address ORDER BY count() DESC, address LIMIT 1")
        .get(0)
        .get(0);
  }

  private static boolean owns(String owner, Output output) {
    return output.isSpendable() && owner.equals(output.script().owner());
  }

  private static long sum(List<Output> outputs) {
    return outputs.stream().mapToLong(Output::amount).sum();
  }

  private static List<String> row(@Nullable Object... cells) {
    return Stream.of(cells).map(cell -> cell == null ? null : cell.toString()).toList();
  }

  private static List<List<String>> byHash(List<List<String>> rows) {
    return rows.stream().sorted(Comparator.comparing(row -> row.get(0))).toList();
  }

  private static Outcome run(Object... words) {
    return InProcess.run(
        Stream.concat(Stream.of(words), Stream.of("--api", indexer.apiUrl())).toList());
  }

  private static HttpResponse<String> fetch(String path) throws IOException, InterruptedException {
    return HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(URI.create(indexer.apiUrl() + path)).build(),
            HttpResponse.BodyHandlers.ofString());
  }
}
