package io.chaintally.app.explorer;

import static io.chaintally.app.explorer.Asker.cells;
import static io.chaintally.app.explorer.Asker.row;
import static io.chaintally.app.explorer.NodeAnswers.quantity;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.chaintally.app.embedded.EmbeddedClickHouse;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.chains.Scope;
import io.chaintally.schemas.Lookup;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.Ledger;
import io.chaintally.simnode.evm.Token;
import io.chaintally.simnode.evm.TokenKind;
import io.chaintally.simnode.evm.Transfer;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The explorer's routes against the ledger and the node, on a chain that was reorganised. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ExplorerTest {
  private static final int HEAD = 70;
  private static final int FORK = 64;
  private static final int LATE_START = 30;
  private static final String ZERO = "0x" + "0".repeat(40);
  private static final String NOBODY = "0x" + "ab".repeat(20);
  private static final String TRANSFER =
      "0xddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef";
  private static final String[] TRANSFER_FIELDS = {"transaction", "token", "from", "to", "amount"};
  private static final EvmChain CHAIN =
      new EvmChain(ChainConfig.small(41).withBlockInterval(Duration.ofMinutes(35)));

  private static EvmNode node;
  private static Indexer indexer;
  private static Indexer.Setup setup;
  private static Asker api;
  private static NodeAnswers said;
  private static NodeAnswers orphaned;
  private static String holder;

  @BeforeAll
  static void index() throws Exception {
    CHAIN.mine(HEAD - 1);
    node = EvmNode.start(CHAIN);
    setup = Indexer.of(node.url()).genesis(CHAIN.genesisJson()).shards(2);
    indexer = setup.start();
    api = new Asker(indexer);
    orphaned = new NodeAnswers(node.url(), HEAD - 1);
    indexer.awaitBlock(HEAD - 1, CHAIN.head().hash());
    CHAIN.reorganise(HEAD - 1 - FORK, HEAD - FORK);
    said = new NodeAnswers(node.url(), HEAD);
    indexer.awaitBlock(HEAD, CHAIN.head().hash());
    holder = Expected.richList(CHAIN.head(), token(TokenKind.ERC721)).get(0).get(0);
  }

  @AfterAll
  static void stop() {
    indexer.close();
    node.close();
  }

  @Test
  void blocksComeByHeightHashAndRange() {
    List<List<String>> blocks =
        Lists.transform(
            said.blocks,
            block ->
                row(
                    quantity(block, "number"),
                    block.get("hash").asText(),
                    block.get("transactions").size()));
    String[] fields = {"height", "hash", "transactions"};

    assertThat(api.all("/blocks", 30, fields)).isEqualTo(Lists.reverse(blocks));
    assertThat(api.all("/blocks?sort=asc&first=60&last=66", 3, fields))
        .isEqualTo(blocks.subList(60, 67));
    assertThat(api.one("/blocks/" + CHAIN.at(66).hash().toUpperCase(Locale.ROOT), fields))
        .isEqualTo(blocks.get(66));
    api.assertRefused(
        "/blocks/" + orphaned.blocks.get(66).get("hash").asText(), 404, "reorganisation");
  }

  @Test
  void transactionsAreTheNodes() {
    String[] fields = {
      "hash",
      "height",
      "position",
      "from",
      "to",
      "createdContract",
      "success",
      "value",
      "nonce",
      "gasFee"
    };
    Function<JsonNode, List<String>> expected =
        each ->
            row(
                each.get("hash").asText(),
                quantity(each, "blockNumber"),
                quantity(each, "transactionIndex"),
                each.get("from").asText(),
                each.get("to").asText(),
                each.get("contractAddress").asText(),
                quantity(each, "status").signum() > 0,
                quantity(each, "value"),
                quantity(each, "nonce"),
                quantity(each, "gasUsed").multiply(quantity(each, "effectiveGasPrice")));
    JsonNode call =
        Iterables.find(Lists.reverse(said.transactions), each -> each.get("logs").size() > 1);
    long height = quantity(call, "blockNumber").longValue();

    assertThat(api.all("/transactions", 250, fields))
        .isEqualTo(Lists.reverse(said.transactions).stream().map(expected).toList());
    assertThat(api.all("/blocks/" + height + "/transactions", 4, fields))
        .isEqualTo(
            said.transactions.stream()
                .filter(each -> each.get("blockHash").equals(call.get("blockHash")))
                .map(expected)
                .toList());
    for (String address : List.of(holder, token(TokenKind.ERC20))) {
      assertThat(api.all("/addresses/" + address + "/transactions?sort=asc", 15, fields))
          .isNotEmpty()
          .isEqualTo(transactionsOf(address).map(expected).toList());
    }
    JsonNode answer = indexer.get("/transactions/" + call.get("hash").asText());
    assertThat(cells(answer.get("data"), fields)).isEqualTo(expected.apply(call));
    String input = call.get("input").asText();
    assertThat(
            cells(
                answer,
                "data/input",
                "data/selector",
                "blockHash",
                "confirmations",
                "coin/decimals"))
        .isEqualTo(
            row(input, input.substring(0, 10), CHAIN.at(height).hash(), HEAD - height + 1, 18));
  }

  @Test
  void anOrphanedTransactionIsGone() {
    Set<JsonNode> kept = Set.copyOf(Lists.transform(said.transactions, each -> each.get("hash")));
    String hash =
        Iterables.find(orphaned.transactions, each -> !kept.contains(each.get("hash")))
            .get("hash")
            .asText();

    for (String suffix : List.of("", "/logs", "/transfers")) {
      api.assertRefused("/transactions/" + hash + suffix, 404, "reorganisation");
    }
    assertThat(api.rows("/search?q=" + hash)).isEmpty();
  }

  @Test
  void logsMatchAllThatIsGiven() {
    String contract = token(TokenKind.ERC20);
    String word = "0x" + "0".repeat(24) + holder.substring(2);
    JsonNode hash = Iterables.getLast(said.logs).get("transactionHash");
    Predicate<JsonNode> byContract = log -> log.get("address").asText().equals(contract);
    Predicate<JsonNode> isTransfer = log -> log.at("/topics/0").asText().equals(TRANSFER);
    Predicate<JsonNode> toHolder = log -> log.at("/topics/2").asText().equals(word);

    assertLogs("/logs?sort=asc", 700, log -> true);
    assertLogs("/logs?sort=asc&address=" + contract, 100, byContract);
    assertLogs(
        "/logs?sort=asc&topic0=" + TRANSFER + "&address=" + contract,
        100,
        byContract.and(isTransfer));
    assertLogs(
        "/logs?sort=asc&topic0=" + TRANSFER + "&topic2=" + holder, 6, isTransfer.and(toHolder));
    assertLogs(
        "/transactions/" + hash.asText() + "/logs",
        2,
        log -> log.get("transactionHash").equals(hash));
  }

  @Test
  void aLaterTopicFindsLogsOfEveryEvent() {
    Map<List<String>, JsonNode> samples = new HashMap<>();
    said.logs.forEach(log -> samples.put(row(log.at("/topics/0"), log.get("topics").size()), log));

    assertThat(samples).hasSizeGreaterThan(5);
    for (JsonNode sample : samples.values()) {
      int place = sample.get("topics").size() - 1;
      if (place > 0) {
        JsonNode topic = sample.get("topics").get(place);
        String path = "/logs?sort=asc&topic" + place + "=" + topic.asText();
        Predicate<JsonNode> hasTopic = log -> topic.equals(log.get("topics").get(place));
        assertLogs(path, 1000, hasTopic);
        assertLogs(
            path + "&address=" + sample.get("address").asText(),
            1000,
            hasTopic.and(log -> log.get("address").equals(sample.get("address"))));
      }
    }
  }

  @Test
  void transferEventsAreDecoded() {
    String contract = token(TokenKind.ERC20);

    assertThat(
            api.all(
                "/logs?sort=asc&topic0=" + TRANSFER + "&address=" + contract,
                1000,
                "transaction",
                "address",
                "event/arguments/0/value",
                "event/arguments/1/value",
                "event/arguments/2/value"))
        .isEqualTo(transfers(each -> each.token().equals(contract)));
  }

  @Test
  void transfersAreTheLedgers() {
    String token = token(TokenKind.ERC20);
    String multi = token(TokenKind.ERC1155);
    String hash =
        Iterables.find(Lists.reverse(said.transactions), each -> each.get("logs").size() > 3)
            .get("hash")
            .asText();
    Predicate<Transfer> ofHolder = each -> each.from().equals(holder) || each.to().equals(holder);
    Predicate<Transfer> ofToken = each -> each.token().equals(token);

    assertThat(api.all("/addresses/" + holder + "/transfers", 20, TRANSFER_FIELDS))
        .isEqualTo(Lists.reverse(transfers(ofHolder)));
    assertThat(api.all("/addresses/" + ZERO + "/transfers?sort=asc", 100, TRANSFER_FIELDS))
        .isEqualTo(transfers(each -> each.from().equals(ZERO) || each.to().equals(ZERO)));
    assertThat(
            api.all(
                "/addresses/" + holder + "/transfers?sort=asc&token=" + token, 5, TRANSFER_FIELDS))
        .isEqualTo(transfers(ofHolder.and(ofToken)));
    assertThat(api.all("/tokens/" + token + "/transfers?sort=asc", 70, TRANSFER_FIELDS))
        .isEqualTo(transfers(ofToken));
    assertThat(api.all("/nfts/" + multi + "/transfers?sort=asc", 30, TRANSFER_FIELDS))
        .isEqualTo(transfers(each -> each.token().startsWith(multi)));
    assertThat(api.all("/transactions/" + hash + "/transfers", 1, TRANSFER_FIELDS))
        .isEqualTo(transfers(each -> each.transactionHash().equals(hash)));
    Token described = CHAIN.head().token(token).orElseThrow();
    assertThat(api.rows("/tokens/" + token + "/transfers?limit=1", "symbol", "decimals"))
        .containsExactly(row(described.symbol(), described.decimals()));
  }

  @Test
  void changesOfAllTokensComeNewestFirst() {
    List<List<String>> listed =
        api.all("/addresses/" + holder + "/changes", 30, "height", "token", "delta", "balance");

    assertThat(Lists.transform(listed, each -> -Long.parseLong(each.get(0)))).isSorted();
    assertThat(listed.stream().filter(each -> Expected.isExplained(CHAIN.head(), each.get(1))))
        .containsExactlyInAnyOrderElementsOf(
            new Expected(CHAIN)
                .changes().stream()
                    .filter(each -> each.get(2).equals(holder))
                    .map(each -> row(each.get(0), each.get(1), each.get(3), each.get(4)))
                    .toList());
  }

  @Test
  void anAddressHasItsCountAndItsKind() {
    JsonNode creation = deployment();
    String contract = creation.get("contractAddress").asText();
    String[] fields = {
      "firstHeight", "transactions", "isContract", "creator", "creationTransaction"
    };

    assertThat(api.one("/addresses/" + contract, fields))
        .isEqualTo(
            row(
                quantity(creation, "blockNumber"),
                transactionsOf(contract).count(),
                true,
                creation.get("from").asText(),
                creation.get("hash").asText()));
    assertThat(api.one("/addresses/" + holder, "transactions", "isContract"))
        .isEqualTo(row(transactionsOf(holder).count(), false));
    assertThat(api.one("/addresses/" + NOBODY, fields)).isEqualTo(row(null, 0, false, null, null));
    assertThat(api.one("/addresses/" + token(TokenKind.ERC1155), "isCollection"))
        .containsExactly("true");
  }

  @Test
  void withoutANodeOnlyWhatIsProvenIsSaid() throws Exception {
    try (SecondApi second = new SecondApi(setup.plan(), 0)) {
      JsonNode creation = deployment();

      assertThat(
              second
                  .get("/addresses/" + creation.get("contractAddress").asText())
                  .at("/data/isContract")
                  .asText())
          .isEqualTo("true");
      assertThat(
              second
                  .get("/addresses/" + creation.get("from").asText())
                  .at("/data/isContract")
                  .asText())
          .isEqualTo("false");
      JsonNode unknown = second.get("/addresses/" + NOBODY).get("data");
      assertThat(unknown.get("isContract").isNull()).isTrue();
      assertThat(unknown.at("/reasons/isContract").asText()).contains("no node");
    }
  }

  @Test
  void uniqueItemsHaveTheOwnersThatTheLogsGave() {
    String contract = token(TokenKind.ERC721);
    Map<BigInteger, String> owners = ownersIn(contract);
    BigInteger id = Iterables.find(owners.keySet(), each -> owners.get(each).equals(holder));
    String item = "/nfts/" + contract + "/items/" + id;

    assertThat(api.all("/nfts/" + contract + "/items", 8, "id", "owner", "burned"))
        .isEqualTo(
            owners.entrySet().stream()
                .map(
                    each ->
                        each.getValue().equals(ZERO)
                            ? row(each.getKey(), null, true)
                            : row(each.getKey(), each.getValue(), false))
                .toList());
    assertThat(api.one("/nfts/" + contract, "items", "holders"))
        .isEqualTo(
            row(CHAIN.head().supply(contract), CHAIN.head().balances().get(contract).size()));
    assertThat(api.one(item, "owner")).containsExactly(holder);
    assertThat(api.rows(item + "/owners", "address", "balance")).containsExactly(row(holder, 1));
    assertThat(api.all(item + "/transfers?sort=asc", 2, "transaction", "item"))
        .isEqualTo(
            itemLogs(contract)
                .filter(log -> word(log, 3).equals(id))
                .map(log -> row(log.get("transactionHash").asText(), id))
                .toList());
    api.assertRefused("/nfts/" + contract + "/items/0xffffff", 404, "No transfer of item 16777215");
  }

  @Test
  void sharedItemsHaveTheLedgersOwners() {
    String contract = token(TokenKind.ERC1155);
    List<String> tokens =
        transfers(each -> each.token().startsWith(contract)).stream()
            .map(each -> each.get(1))
            .distinct()
            .sorted(Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder()))
            .toList();
    String first = tokens.get(0);

    assertThat(api.all("/nfts/" + contract + "/items", 2, "token", "supply"))
        .isEqualTo(Lists.transform(tokens, token -> row(token, CHAIN.head().supply(token))));
    assertThat(
            api.all("/nfts/" + first.replace(":", "/items/") + "/owners", 2, "address", "balance"))
        .isEqualTo(Expected.richList(CHAIN.head(), first));
    assertThat(api.one("/nfts/" + contract, "holders"))
        .isEqualTo(
            row(
                Expected.balanceRows(CHAIN.head()).stream()
                    .filter(each -> each.get(0).startsWith(contract))
                    .map(each -> each.get(1))
                    .distinct()
                    .count()));
    assertThat(api.all("/nfts", 1, "contract", "standard"))
        .contains(row(contract, "erc1155"), row(token(TokenKind.ERC721), "erc721"))
        .doesNotHaveDuplicates();
  }

  @Test
  void anAddressHoldsItsItemsOfBothKinds() {
    List<List<String>> held = Expected.balanceRows(CHAIN.head());
    String other = Iterables.find(held, each -> each.get(0).contains(":")).get(1);
    for (String address : List.of(holder, other)) {
      List<List<String>> expected = new ArrayList<>();
      for (Token token : CHAIN.head().tokens(TokenKind.ERC721)) {
        Maps.filterValues(ownersIn(token.address()), address::equals)
            .forEach((id, owner) -> expected.add(row(token.address(), id, 1)));
      }
      held.stream()
          .filter(each -> each.get(0).contains(":") && each.get(1).equals(address))
          .forEach(
              each ->
                  expected.add(
                      row(each.get(0).substring(0, 42), each.get(0).substring(43), each.get(2))));

      assertThat(api.all("/addresses/" + address + "/nfts", 2, "contract", "id", "amount"))
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  @Test
  void oneBoxFindsEverything() {
    String hash = said.transactions.get(5).get("hash").asText();
    Token token = CHAIN.head().tokens(TokenKind.ERC20).get(0);
    String collection = token(TokenKind.ERC721);
    String item = collection + ":" + ownersIn(collection).keySet().iterator().next();

    assertThat(search("17").get(0)).isEqualTo(row("block", 17));
    assertThat(search(CHAIN.at(17).hash())).containsExactly(row("block", 17));
    assertThat(search(hash.substring(2))).containsExactly(row("transaction", hash));
    assertThat(search(holder)).containsExactly(row("address", holder));
    assertThat(search(token.address()))
        .containsExactly(row("token", token.address()), row("address", token.address()));
    assertThat(search(token.symbol().toLowerCase(Locale.ROOT)).get(0))
        .isEqualTo(row("token", token.address()));
    assertThat(search(item)).containsExactly(row("item", item), row("collection", collection));
    assertThat(search("%27%5C%00%25")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"day, 100, 70", "hour, 30, 70", "hour, 9, 40", "minute, 300, 66"})
  void chartsAddUpTheBlocksOfEachInterval(String interval, int points, int last) {
    Duration length = ChronoUnit.valueOf(interval.toUpperCase(Locale.ROOT) + "S").getDuration();
    String query = "?interval=%s&points=%d&last=%d".formatted(interval, points, last);
    String token = token(TokenKind.ERC20);
    List<List<String>> activity = new ArrayList<>();
    List<List<String>> gas = new ArrayList<>();
    List<List<String>> totals = new ArrayList<>();
    List<List<String>> balances = new ArrayList<>();
    long seconds = length.toSeconds();
    Instant time =
        Instant.ofEpochSecond(
            (CHAIN.at(last).time().getEpochSecond() / seconds - points + 1) * seconds);
    for (int i = 0; i < points; i++, time = time.plus(length)) {
      Instant start = time;
      List<Ledger> upTo =
          blocks(last).filter(block -> block.time().isBefore(start.plus(length))).toList();
      if (upTo.isEmpty()) {
        continue;
      }
      Ledger end = Iterables.getLast(upTo);
      List<Ledger> within = upTo.stream().filter(block -> !block.time().isBefore(start)).toList();
      List<BigInteger> amounts =
          within.stream()
              .flatMap(block -> block.transfers().stream())
              .filter(each -> each.token().equals(token))
              .map(Transfer::amount)
              .toList();
      activity.add(
          row(
              start,
              end.height(),
              within.size(),
              within.stream().mapToInt(Ledger::transactionCount).sum()));
      gas.add(
          row(
              sum(
                  within.stream()
                      .map(block -> quantity(said.blocks.get((int) block.height()), "gasUsed")))));
      totals.add(
          row(
              amounts.size(),
              sum(amounts.stream()),
              end.balances().getOrDefault(token, Map.of()).size()));
      balances.add(row(end.balance("native", holder)));
    }

    assertThat(api.rows("/charts/transactions" + query, "time", "height", "blocks", "transactions"))
        .isEqualTo(activity);
    assertThat(api.rows("/charts/gas" + query, "gasUsed")).isEqualTo(gas);
    assertThat(api.rows("/tokens/" + token + "/chart" + query, "transfers", "volume", "holders"))
        .isEqualTo(totals);
    assertThat(api.rows("/addresses/" + holder + "/chart" + query, "balance")).isEqualTo(balances);
  }

  @ParameterizedTest
  @ValueSource(ints = {33, HEAD})
  void holdersFallIntoPowersOfTen(int height) {
    for (String token : List.of("native", token(TokenKind.ERC721))) {
      List<BigInteger> balances =
          Lists.transform(
              Expected.richList(CHAIN.at(height), token), each -> new BigInteger(each.get(1)));
      JsonNode answer = indexer.get("/tokens/" + token + "/distribution?at=" + height).get("data");

      assertThat(Asker.rows(answer.get("bands"), "max", "holders", "balance"))
          .isEqualTo(
              balances.stream()
                  .collect(
                      groupingBy(
                          each -> each.toString().length(),
                          LinkedHashMap::new,
                          Collectors.toList()))
                  .entrySet()
                  .stream()
                  .map(
                      band ->
                          row(
                              "9".repeat(band.getKey()),
                              band.getValue().size(),
                              sum(band.getValue().stream())))
                  .toList());
      assertThat(cells(answer, "top/0/holders", "top/0/balance"))
          .isEqualTo(row(Math.min(10, balances.size()), sum(balances.stream().limit(10))));
    }
  }

  @Test
  void moversAreTheLargestDifferences() {
    for (String token : List.of("native", token(TokenKind.ERC20))) {
      Ledger first = CHAIN.at(20);
      Ledger last = CHAIN.at(68);
      Function<String, BigInteger> change =
          each -> last.balance(token, each).subtract(first.balance(token, each));
      Set<String> addresses = new TreeSet<>(last.balances().get(token).keySet());
      addresses.addAll(first.balances().get(token).keySet());
      JsonNode answer =
          indexer.get("/tokens/" + token + "/movers?limit=5&first=20&last=68").get("data");

      for (int sign : List.of(1, -1)) {
        assertThat(
                Asker.rows(
                    answer.get(sign > 0 ? "gainers" : "losers"),
                    "address",
                    "change",
                    "before",
                    "after"))
            .isNotEmpty()
            .isEqualTo(
                addresses.stream()
                    .filter(each -> change.apply(each).signum() == sign)
                    .sorted(Comparator.comparing(each -> change.apply(each).abs().negate()))
                    .limit(5)
                    .map(
                        each ->
                            row(
                                each,
                                change.apply(each),
                                first.balance(token, each),
                                last.balance(token, each)))
                    .toList());
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "/blocks/latest, 400, parameter block",
    "/blocks?first=9&last=3, 400, parameter last",
    "/blocks/71/transactions, 404, not indexed",
    "/transactions/0x12, 400, parameter hash",
    "/transactions?sort=up, 400, parameter sort",
    "/logs?topic1=12, 400, parameter topic1",
    "/nfts/0xabababababababababababababababababababab/items/-1, 400, parameter id",
    "/nfts/0xabababababababababababababababababababab, 404, no collection",
    "/search, 400, parameter q",
    "/charts/gas?interval=week, 400, parameter interval",
    "/charts/gas?last=71, 422, not indexed",
    "/tokens/native/transfers, 422, not listed",
    "/tokens/native/movers?first=9&last=3, 400, parameter first"
  })
  void whatCannotBeAnsweredSaysWhy(String path, int status, String detail) {
    api.assertRefused(path, status, detail);
  }

  @Test
  void aTokenScopeFromMidChainSaysWhatItLacks() throws Exception {
    try (Indexer late = Indexer.of(node.url()).scope(Scope.ALL_TOKENS).from(LATE_START).start()) {
      late.awaitBlock(HEAD, CHAIN.head().hash());
      Asker asker = new Asker(late);
      String token = token(TokenKind.ERC20);

      for (String path :
          List.of(
              "/transactions", "/logs", "/charts/gas", "/addresses/" + holder + "/transactions")) {
        asker.assertRefused(path, 422, "--scope tokens");
      }
      assertThat(asker.rows("/tokens/" + token + "/transfers?limit=1000", TRANSFER_FIELDS))
          .isEqualTo(
              api.rows(
                  "/tokens/" + token + "/transfers?limit=1000&first=" + LATE_START,
                  TRANSFER_FIELDS));
      List<String> address =
          asker.one("/addresses/" + holder, "transactions", "reasons/transactions");
      assertThat(address.get(0)).isEqualTo("null");
      assertThat(address.get(1)).contains("--scope tokens");
      assertThat(asker.one("/nfts/" + token(TokenKind.ERC721), "items", "holders", "coverage"))
          .isEqualTo(row(null, null, "partial"));
      assertThat(asker.one("/tokens/" + token + "/distribution", "holders", "top/0/share"))
          .isEqualTo(row(null, null));
      String chart = "/tokens/" + token + "/chart?interval=hour&points=9";
      assertThat(asker.rows(chart, "time", "volume")).isEqualTo(api.rows(chart, "time", "volume"));
      assertThat(asker.rows(chart, "holders")).containsOnly(row("null"));
    }
  }

  /** First, so that every other test sees the index as a batch that came twice leaves it. */
  @Test
  @Order(0)
  void entriesThatStandTwiceCountOnce() {
    for (String table :
        List.of(
            "_lookups", "_items", "_blocks", "_transactions", "_logs", "_transfers", "_changes")) {
      indexer.sql("SYSTEM STOP MERGES " + table, EmbeddedClickHouse.User.SINK);
      indexer.sql(
          "INSERT INTO %1$s SELECT * FROM %1$s".formatted(table), EmbeddedClickHouse.User.SINK);
    }

    assertThat(api.one("/addresses/" + holder, "transactions"))
        .isEqualTo(row(transactionsOf(holder).count()));
  }

  @Test
  void theEntriesOfASubjectWithTheSamePrefixDoNotCount() {
    Lookup.Key key = Lookup.PARTY.key(holder);
    indexer.sql(
        "INSERT INTO _lookups (key, rest, height, count) VALUES (%d, %d, 1, 1000)"
            .formatted(key.prefix(), key.rest() ^ 1),
        EmbeddedClickHouse.User.SINK);

    assertThat(api.one("/addresses/" + holder + "?&", "transactions"))
        .isEqualTo(row(transactionsOf(holder).count()));
  }

  /** Last, since it buries the chain under rows of heights that no answer shows. */
  @Test
  @Order(Integer.MAX_VALUE)
  void lookUpsReadFewRowsOfALargeIndex() throws Exception {
    String token = token(TokenKind.ERC20);
    String hash = Iterables.getLast(said.logs).get("transactionHash").asText();
    String other = "concat('0x', lower(hex(sipHash64(number))))";
    Map.of(
            "_blocks (height, sequence, hash)",
            other,
            "_transactions (height, sequence, hash)",
            other,
            "_logs (height, sequence, tx_hash)",
            other,
            "_transfers (height, sequence, token)",
            "'" + token + "'",
            "_changes (height, sequence, token, address)",
            "'native', '" + holder + "'",
            "_lookups (height, shift, key)",
            "sipHash64(number) % bitShiftLeft(toUInt64(12), 59)",
            "_items (item, sequence, party)",
            "if(number % 2, '', " + other + ")")
        .forEach(
            (table, rest) ->
                indexer.sql(
                    "INSERT INTO %s SELECT 1000 + number, %s, %s FROM numbers(250000)"
                        .formatted(
                            table, table.contains("shift") ? "-999 - toInt64(number)" : "1", rest),
                    EmbeddedClickHouse.User.SINK));
    try (SecondApi limited = new SecondApi(setup.plan(), 100_000)) {
      for (String path :
          List.of(
              "/blocks",
              "/blocks/" + CHAIN.at(9).hash(),
              "/transactions",
              "/transactions/" + hash,
              "/transactions/" + hash + "/logs",
              "/transactions/" + hash + "/transfers",
              "/logs?topic0=" + TRANSFER,
              "/logs?address=" + token,
              "/tokens/" + token + "/transfers",
              "/nfts/" + token(TokenKind.ERC721) + "/items",
              "/search?q=" + hash)) {
        assertThat(limited.get(path).get("data")).as(path).isEqualTo(indexer.get(path).get("data"));
      }
      assertThat(limited.status("/tokens/native/distribution?at=33"))
          .as("a scan")
          .isNotEqualTo(200);
      for (String suffix : List.of("", "/transactions", "/transfers", "/changes", "/nfts")) {
        assertThat(limited.get("/addresses/" + holder + suffix).get("data"))
            .as(suffix)
            .isNotEmpty();
      }
    }
  }

  private static void assertLogs(String path, int limit, Predicate<JsonNode> wanted) {
    assertThat(
            api.all(
                path, limit, "transaction", "logIndex", "address", "topics/0", "topics/3", "data"))
        .isNotEmpty()
        .isEqualTo(
            said.logs.stream()
                .filter(wanted)
                .map(
                    log ->
                        row(
                            log.get("transactionHash").asText(),
                            quantity(log, "logIndex"),
                            log.get("address").asText(),
                            log.at("/topics/0").asText("null"),
                            log.at("/topics/3").asText("null"),
                            log.get("data").asText()))
                .toList());
  }

  private static List<List<String>> search(String text) {
    return api.rows("/search?q=" + text, "type", "id");
  }

  private static JsonNode deployment() {
    return Iterables.find(
        said.transactions,
        each -> each.hasNonNull("contractAddress") && quantity(each, "status").signum() > 0);
  }

  private static Stream<JsonNode> transactionsOf(String address) {
    return said.transactions.stream()
        .filter(each -> cells(each, "from", "to", "contractAddress").contains(address));
  }

  private static List<List<String>> transfers(Predicate<Transfer> wanted) {
    List<List<String>> rows =
        blocks(HEAD)
            .flatMap(block -> block.transfers().stream())
            .filter(wanted)
            .map(
                each ->
                    row(
                        each.transactionHash(),
                        each.token(),
                        each.from(),
                        each.to(),
                        each.amount()))
            .toList();
    assertThat(rows).isNotEmpty();
    return rows;
  }

  private static Map<BigInteger, String> ownersIn(String contract) {
    Map<BigInteger, String> owners = new TreeMap<>();
    itemLogs(contract).forEach(log -> owners.put(word(log, 3), "0x%040x".formatted(word(log, 2))));
    return owners;
  }

  private static Stream<JsonNode> itemLogs(String contract) {
    return said.logs.stream()
        .filter(log -> cells(log, "address", "topics/0").equals(List.of(contract, TRANSFER)));
  }

  private static BigInteger word(JsonNode log, int topic) {
    return new BigInteger(log.at("/topics/" + topic).asText().substring(2), 16);
  }

  private static Stream<Ledger> blocks(long last) {
    return LongStream.rangeClosed(0, last).mapToObj(CHAIN::at);
  }

  private static BigInteger sum(Stream<BigInteger> amounts) {
    return amounts.reduce(BigInteger.ZERO, BigInteger::add);
  }

  private static String token(TokenKind kind) {
    return CHAIN.head().tokens(kind).get(0).address();
  }
}
