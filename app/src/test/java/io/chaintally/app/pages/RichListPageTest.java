package io.chaintally.app.pages;

import static io.chaintally.app.pages.Visitor.baseUnits;
import static io.chaintally.app.pages.Visitor.grouped;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.microsoft.playwright.Page;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.Ledger;
import io.chaintally.simnode.evm.Token;
import io.chaintally.simnode.evm.TokenKind;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The rich list and the list of tokens in a browser, against the simulated chain's ledger. */
@Tag("full")
class RichListPageTest {
  private static final int ROWS = 25;
  private static final EvmChain CHAIN = new EvmChain(ChainConfig.small(7));

  @RegisterExtension static final Visitor VISITOR = new Visitor();

  private static EvmNode node;
  private static Indexer indexer;
  private static String home;

  @BeforeAll
  static void index() throws Exception {
    CHAIN.mine(100);
    node = EvmNode.start(CHAIN);
    indexer = Indexer.of(node.url()).genesis(CHAIN.genesisJson()).start();
    indexer.awaitBlock(CHAIN.height(), CHAIN.head().hash());
    VISITOR.use(indexer.apiUrl());
    home = "/" + indexer.network();
  }

  @AfterAll
  static void stop() {
    indexer.close();
    node.close();
  }

  @Test
  void opensOnTheCoinAndPagesAndSortsThroughItsAddress() {
    Ledger head = CHAIN.head();
    List<List<String>> all = Expected.richList(head, Token.NATIVE);
    VISITOR.open("/");
    VISITOR.follow("Rich list");

    assertThat(VISITOR.address()).isEqualTo(home + "/holders?token=native");
    assertThat(shown(18)).isEqualTo(all.subList(0, ROWS));
    assertThat(VISITOR.value("Holders")).isEqualTo(grouped(all.size()));
    assertThat(baseUnits(VISITOR.value("Supply"), 18)).isEqualTo(head.supply(Token.NATIVE));
    assertThat(VISITOR.column("Holders", "Share").get(0))
        .isEqualTo(
            new BigDecimal(all.get(0).get(1))
                    .movePointRight(2)
                    .divide(new BigDecimal(head.supply(Token.NATIVE)), 4, RoundingMode.HALF_UP)
                + "%");

    VISITOR.follow("Next");
    VISITOR.page().reload();
    assertThat(shown(18)).isEqualTo(all.stream().skip(ROWS).limit(ROWS).toList());
    VISITOR.follow("Previous");
    assertThat(shown(18)).isEqualTo(all.subList(0, ROWS));
    VISITOR.submit("Holders to skip", "3");
    assertThat(shown(18)).isEqualTo(all.subList(3, 3 + ROWS));
    VISITOR.follow("Balance");
    assertThat(VISITOR.address()).contains("sort=asc");
    assertThat(shown(18)).isEqualTo(Lists.reverse(all).subList(0, ROWS));
  }

  @Test
  void aTokenAndAMomentAreChosenByKeyboard() {
    Token token = first(TokenKind.WRAPPER);
    Page page = VISITOR.page();
    VISITOR.open(home + "/holders");
    VISITOR.submit("At block", "60");
    page.locator("#token").pressSequentially("wrap");
    page.locator("#token-options mark:text-is('Wrap')").waitFor();
    assertThat(VISITOR.texts("#token-options mark")).containsOnly("Wrap");
    page.keyboard().press("ArrowDown");
    VISITOR.leaveBy(() -> page.keyboard().press("Enter"));

    assertThat(VISITOR.address()).contains("at=60", "token=" + token.address());
    assertThat(shown(18)).isNotEmpty().isEqualTo(top(CHAIN.at(60), token));

    Instant time = CHAIN.at(80).time().plusSeconds(61);
    long height =
        LongStream.rangeClosed(0, 100)
            .filter(h -> CHAIN.at(h).time().isBefore(time))
            .max()
            .orElseThrow();
    String local = LocalDateTime.ofInstant(time, ZoneOffset.UTC).toString();
    VISITOR.submit("At time (UTC)", local);
    assertThat(VISITOR.value("At block")).isEqualTo(grouped(height));
    assertThat(page.locator("[type=datetime-local]").inputValue()).isEqualTo(local);
    assertThat(shown(18)).isEqualTo(top(CHAIN.at(height), token));
  }

  @Test
  void theDownloadIsOfTheNewestFinalBlockAndSaysSo() throws IOException {
    Page page = VISITOR.page();
    VISITOR.open(home + "/holders?token=native");
    page.locator(".heading summary").click();
    long height = Long.parseLong(page.locator(".panel [name=at]").inputValue());
    assertThat(VISITOR.text(".panel p"))
        .startsWith("Block 100 is not final")
        .contains("at block " + height);
    List<List<String>> all = Expected.richList(CHAIN.at(height), Token.NATIVE);
    page.locator("[name=exclude]").fill(all.get(0).get(0));

    Path file = page.waitForDownload(() -> page.locator("[value=csv]").click()).path();

    assertThat(
            Files.readAllLines(file).stream()
                .skip(1)
                .map(line -> Splitter.on(',').splitToList(line).subList(1, 3)))
        .containsExactlyElementsOf(all.subList(1, all.size()));
  }

  @Test
  void aHostileNameStaysText() {
    Token token = first(TokenKind.HOSTILE_NAME);
    String visible = "=SUM(1,2)\ufffd\ufffd[31m\ufffd\ufffd\ufffd\"<b>Trick";
    VISITOR.open(home + "/tokens");
    VISITOR.submit("Filter the tokens", "=sum");
    assertThat(VISITOR.texts("td .name")).containsOnly(visible);
    assertThat(VISITOR.texts("main b")).isEmpty();

    VISITOR.open(home + "/holders?token=" + token.address());
    VISITOR.page().locator("#token").fill("=sum");
    VISITOR.page().locator("#token-options mark:text-is('=SUM')").waitFor();
    assertThat(VISITOR.text("h1")).startsWith(visible);
    assertThat(VISITOR.page().title()).contains(visible);
    assertThat(VISITOR.texts("#token-options .name")).containsOnly(visible);
    assertThat(VISITOR.texts("main b")).isEmpty();
  }

  @Test
  void doubtEmptinessAndErrorsAreSaid() {
    VISITOR.takePhone();
    VISITOR.open(home + "/holders?token=" + first(TokenKind.GENESIS).address());
    assertThat(VISITOR.text("main > .notice")).startsWith("Partial coverage");
    assertThat(VISITOR.value("Supply")).isEqualTo("unknown");
    assertThat(VISITOR.text(".panel")).startsWith("There is no download");
    VISITOR.assertFitsTheScreen();

    VISITOR.open(home + "/tokens?search=%22%3E%3Cb%3Enothing");
    assertThat(VISITOR.text(".empty")).isEqualTo("No token matches “\"><b>nothing”.");
    VISITOR.open(home + "/holders?token=native&at=5000", 422);
    assertThat(VISITOR.text("main > .notice")).contains("Block 5000 is not indexed");
    VISITOR.follow("Start again");
    assertThat(VISITOR.value("At block")).isEqualTo("100");
    VISITOR.open(home + "/holders?token=native&sort=up", 400);
    assertThat(VISITOR.text("[role=alert]")).contains("The parameter sort");
    VISITOR.open("/elsewhere/tokens", 404);
    assertThat(VISITOR.text("[role=alert]")).contains("no such network", indexer.network());
  }

  private static Token first(TokenKind kind) {
    return CHAIN.head().tokens(kind).get(0);
  }

  private static List<List<String>> top(Ledger ledger, Token token) {
    return Expected.richList(ledger, token.address()).stream().limit(ROWS).toList();
  }

  private static List<List<String>> shown(int decimals) {
    List<String> addresses = VISITOR.column("Holders", "Address");
    List<BigInteger> balances = baseUnits(VISITOR.column("Holders", "Balance"), decimals);
    return IntStream.range(0, addresses.size())
        .mapToObj(i -> Expected.row(addresses.get(i), balances.get(i)))
        .toList();
  }
}
