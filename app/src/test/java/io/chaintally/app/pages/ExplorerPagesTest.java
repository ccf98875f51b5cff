package io.chaintally.app.pages;

import static io.chaintally.app.pages.Visitor.baseUnits;
import static io.chaintally.app.pages.Visitor.grouped;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import io.chaintally.app.nft.NftJob;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.ingest.evm.nft.NftSettings;
import io.chaintally.ingest.evm.nft.Wire;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.simnode.evm.Artwork;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.Ledger;
import io.chaintally.simnode.evm.Token;
import io.chaintally.simnode.evm.TokenKind;
import io.chaintally.simnode.evm.Transfer;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The explorer's pages in a browser, against the simulated chain's ledger. */
@Tag("full")
class ExplorerPagesTest {
  private static final int ROWS = 25;
  private static final EvmChain CHAIN = new EvmChain(ChainConfig.small(7));

  @RegisterExtension static final Visitor VISITOR = new Visitor();

  private static EvmNode node;
  private static Indexer indexer;
  private static String home;
  private static String wrapper;

  @BeforeAll
  static void index() throws Exception {
    CHAIN.mine(50);
    node = EvmNode.start(CHAIN);
    RpcClient rpc = new RpcClient(List.of(new Provider(node.url().toString())), null);
    indexer =
        new Indexer(
            Indexer.of(node.url())
                .genesis(CHAIN.genesisJson())
                .plan()
                .withNfts(new NftJob(rpc, NftSettings.inline(1000), Wire.SYSTEM)));
    indexer.awaitBlock(CHAIN.height(), CHAIN.head().hash());
    VISITOR.use(indexer.apiUrl());
    home = "/" + indexer.network();
    wrapper = CHAIN.head().tokens(TokenKind.WRAPPER).get(0).address();
  }

  @AfterAll
  static void stop() {
    indexer.close();
    node.close();
  }

  @Test
  void theOverviewFollowsNewBlocksAndAReorganisation() {
    Page page = VISITOR.page();
    page.waitForResponse(response -> response.url().endsWith("/events"), () -> VISITOR.open(home));
    assertThat(VISITOR.value("Indexed block")).isEqualTo(grouped(CHAIN.height()));
    assertThat(page.getByRole(AriaRole.PROGRESSBAR).getAttribute("aria-valuenow")).isEqualTo("100");

    CHAIN.reorganise(2, 4);
    page.locator("table[aria-label='Latest blocks'] a:text-is('%d')".formatted(CHAIN.height()))
        .waitFor();

    assertThat(VISITOR.column("Latest blocks", "Transactions"))
        .isEqualTo(newestFirst().limit(8).map(block -> grouped(block.transactionCount())).toList());
  }

  @Test
  void theSearchBoxFindsABlockAndATransactionWithItsDecodedLogs() {
    Ledger block =
        newestFirst().filter(each -> lastOfPlainToken(each).isPresent()).findFirst().orElseThrow();
    Transfer transfer = lastOfPlainToken(block).orElseThrow();
    VISITOR.open(home + "/blocks");
    assertThat(VISITOR.column("Blocks", "Hash"))
        .isEqualTo(newestFirst().limit(ROWS).map(Ledger::hash).toList());

    VISITOR.page().keyboard().press("/");
    VISITOR.page().keyboard().insertText(block.hash());
    VISITOR.leaveBy(() -> VISITOR.page().keyboard().press("Enter"));
    assertThat(VISITOR.address()).isEqualTo(home + "/blocks/" + block.height());
    assertThat(VISITOR.value("Parent")).isEqualTo(block.parentHash());
    assertThat(VISITOR.column("Transactions", "Transaction"))
        .hasSize(Math.min(ROWS, block.transactionCount()))
        .anyMatch(cell -> cell.startsWith(transfer.transactionHash()));

    VISITOR.submit("Search", transfer.transactionHash());
    assertThat(VISITOR.text("h1")).isEqualTo("Transaction succeeded");
    assertThat(VISITOR.value("Block")).startsWith(block.height() + " ");
    assertThat(VISITOR.column("Transfers", "To")).contains(transfer.to());
    assertThat(VISITOR.texts(".log:has(strong:text-is('Transfer')) dd"))
        .containsSequence(
            transfer.token(), transfer.from(), transfer.to(), transfer.amount().toString());
    VISITOR.takePhone();
    VISITOR.assertFitsTheScreen();

    VISITOR.submit("Search", "<i>nothing");
    assertThat(VISITOR.text(".empty")).isEqualTo("Nothing that is indexed matches “<i>nothing”.");
    VISITOR.open(home + "/transactions/0x" + "1".repeat(64), 404);
    assertThat(VISITOR.text("[role=alert]")).startsWith("Not found");
  }

  @Test
  void aTokenShowsItsTransfersSpreadAndMovers() {
    Map<String, BigInteger> now = CHAIN.head().balances().get(wrapper);
    VISITOR.open(home + "/transactions");
    VISITOR.page().getByLabel("Search", new Page.GetByLabelOptions().setExact(true)).fill("weth");
    VISITOR.leaveBy(
        () ->
            VISITOR.page().locator("#search-options a:has(mark:text-is('WETH'))").first().click());

    assertThat(VISITOR.address()).isEqualTo(home + "/tokens/" + wrapper);
    assertThat(VISITOR.texts("figcaption b")).last().isEqualTo(grouped(now.size()));
    assertThat(baseUnits(VISITOR.column("Transfers", "Amount"), 18))
        .isEqualTo(transfersOf(wrapper).limit(ROWS).map(Transfer::amount).toList());

    VISITOR.follow("Distribution");
    assertThat(baseUnits(VISITOR.column("Largest holders", "Balance").get(0), 18))
        .isEqualTo(
            now.values().stream()
                .sorted(Comparator.reverseOrder())
                .limit(10)
                .reduce(BigInteger.ZERO, BigInteger::add));

    VISITOR.follow("Movers");
    VISITOR.submit("From block or date", "30");
    assertThat(baseUnits(VISITOR.column("Gainers", "Change").get(0), 18))
        .isEqualTo(
            now.keySet().stream()
                .map(who -> now.get(who).subtract(CHAIN.at(30).balance(wrapper, who)))
                .max(Comparator.naturalOrder())
                .orElseThrow());
  }

  @Test
  void aRowOfTheRichListOpensItsAddressNarrowedToTheToken() {
    Ledger head = CHAIN.head();
    String whale = Expected.richList(head, wrapper).get(0).get(0);
    VISITOR.takePhone();
    VISITOR.open(home + "/holders?token=" + wrapper);
    VISITOR.leaveBy(() -> VISITOR.page().locator("tbody .amount").first().click());

    assertThat(VISITOR.address()).isEqualTo(home + "/addresses/" + whale + "?token=" + wrapper);
    assertThat(baseUnits(VISITOR.value("Balance"), 18)).isEqualTo(head.balance(wrapper, whale));
    assertThat(baseUnits(VISITOR.text("figcaption b"), 18)).isEqualTo(head.balance(wrapper, whale));
    assertThat(baseUnits(VISITOR.column("Balance changes", "Change"), 18))
        .isEqualTo(
            Lists.reverse(new Expected(CHAIN).changes()).stream()
                .filter(row -> row.get(1).equals(wrapper) && row.get(2).equals(whale))
                .limit(ROWS)
                .map(row -> new BigInteger(row.get(3)))
                .toList());
    VISITOR.assertFitsTheScreen();

    VISITOR.follow("Transfers");
    assertThat(VISITOR.column("Transfers", "Transaction"))
        .isEqualTo(
            transfersOf(wrapper)
                .filter(each -> each.from().equals(whale) || each.to().equals(whale))
                .limit(ROWS)
                .map(Transfer::transactionHash)
                .toList());
    VISITOR.follow("Show all tokens");
    assertThat(baseUnits(VISITOR.value("Balance"), 18))
        .isEqualTo(head.balance(Token.NATIVE, whale));
    assertThat(VISITOR.column("Balances", "Id"))
        .isNotEmpty()
        .allMatch(token -> head.balances().containsKey(token));
    VISITOR.leaveBy(() -> VISITOR.page().locator(".tabs a:text-is('Transactions')").click());
    assertThat(VISITOR.texts("tbody tr")).isNotEmpty().allMatch(row -> row.contains(whale));
    VISITOR.assertFitsTheScreen();
  }

  @Test
  void anNftShowsItsPictureTraitsAndOwner() {
    Token collection = CHAIN.head().tokens(TokenKind.ERC721).get(0);
    String items = "/nfts/" + collection.address() + "/items";
    String id = indexer.get(items).at("/data/0/id").asText();
    indexer.awaitUntil(
        () -> indexer.get(items + "/" + id + "/metadata").at("/data/hasImage").asBoolean());
    Artwork artwork = Artwork.of(collection, new BigInteger(id));
    VISITOR.open(home + "/nfts");
    VISITOR.follow(collection.name());
    assertThat(VISITOR.value("Items"))
        .isEqualTo(CHAIN.head().supply(collection.address()).toString());

    VISITOR.leaveBy(() -> VISITOR.page().locator(".gallery .picture").first().click());
    assertThat(VISITOR.text("h1").strip()).isEqualTo(artwork.name());
    assertThat(VISITOR.texts(".traits li")).contains("Palette" + artwork.palette());
    VISITOR
        .page()
        .waitForFunction("() => document.querySelector('.picture img').naturalWidth === 400");
    String owner = VISITOR.value("Owned by");
    assertThat(CHAIN.head().balance(collection.address(), owner)).isPositive();

    VISITOR.follow("Owners");
    assertThat(VISITOR.column("Owners", "Address")).containsExactly(owner);
    VISITOR.open(home + "/addresses/" + owner + "/nfts");
    assertThat(VISITOR.texts(".gallery li")).isNotEmpty();
  }

  @Test
  void theChartsAddUpToTheChain() {
    VISITOR.open(home + "/charts?interval=day");
    List<Locator> days = VISITOR.page().locator(".chart").first().locator(".point").all();

    assertThat(days.stream().mapToLong(day -> Long.parseLong(day.getAttribute("data-value"))).sum())
        .isEqualTo(newestFirst().mapToLong(Ledger::transactionCount).sum());
    assertThat(VISITOR.texts("h2")).contains("Gas used per day", "Mean base fee");
    days.get(0).hover();
    assertThat(VISITOR.texts("figcaption span").get(0)).isEqualTo("2025-01-01");
  }

  private static Stream<Ledger> newestFirst() {
    return LongStream.iterate(CHAIN.height(), height -> height >= 0, height -> height - 1)
        .mapToObj(CHAIN::at);
  }

  private static Stream<Transfer> transfersOf(String token) {
    return newestFirst()
        .flatMap(block -> Lists.reverse(block.transfers()).stream())
        .filter(transfer -> transfer.token().equals(token));
  }

  private static Optional<Transfer> lastOfPlainToken(Ledger block) {
    return Lists.reverse(block.transfers()).stream()
        .filter(transfer -> block.token(transfer.token()).orElseThrow().kind() == TokenKind.ERC20)
        .findFirst();
  }
}
