package io.chaintally.app.pages;

import static io.chaintally.app.pages.Visitor.baseUnits;
import static io.chaintally.app.pages.Visitor.grouped;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.io.ByteSource;
import com.google.common.io.Closer;
import com.microsoft.playwright.Page;
import io.chaintally.api.Feature;
import io.chaintally.api.Host;
import io.chaintally.api.Network;
import io.chaintally.api.pages.Site;
import io.chaintally.api.server.Access;
import io.chaintally.api.server.ApiServer;
import io.chaintally.api.server.ApiSettings;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.StakeRules;
import io.chaintally.app.embedded.Ports;
import io.chaintally.app.testing.AlgorandSetup;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Stack;
import io.chaintally.chains.Scope;
import io.chaintally.ingest.IndexRange;
import io.chaintally.ingest.algorand.AlgorandSettings;
import io.chaintally.simnode.algorand.AlgorandChain;
import io.chaintally.simnode.algorand.AlgorandConfig;
import io.chaintally.simnode.algorand.AlgorandNode;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.sink.Retention;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Stake in a browser, on a branded server of two networks that indexes neither itself. */
@Tag("full")
class StakePagesTest {
  private static final int ROUNDS = 420;
  private static final int DECIMALS = 6;
  private static final String HOME = "/stake-pages";
  private static final String LOGO =
      "<svg xmlns='http://www.w3.org/2000/svg' width='90' height='30'/>";

  @RegisterExtension static final Visitor VISITOR = new Visitor();

  private static final Closer RUNNING = Closer.create();
  private static AlgorandChain chain;
  private static String tokensOnly;
  private static List<Network> networks;
  private static String branded;

  @BeforeAll
  static void index() throws Exception {
    chain = new AlgorandChain(AlgorandConfig.small(1));
    RUNNING.register(chain::close);
    chain.mine(ROUNDS);
    AlgorandNode node = AlgorandNode.blockServer(chain);
    RUNNING.register(node::close);
    NetworkPlan algorand =
        NetworkPlan.algorand(
            HOME.substring(1),
            AlgorandSettings.of(node.url()),
            StakeRules.DEFAULT,
            new IndexRange(null, null),
            1,
            Retention.DEFAULT);
    Indexer stake = new Indexer(algorand);
    RUNNING.register(stake::close);

    EvmChain other = new EvmChain(ChainConfig.small(1));
    other.mine(10);
    EvmNode otherNode = EvmNode.start(other);
    RUNNING.register(otherNode::close);
    NetworkPlan evm = Indexer.of(otherNode.url()).scope(Scope.ALL_TOKENS).plan();
    Indexer tokens = new Indexer(evm);
    RUNNING.register(tokens::close);
    tokensOnly = evm.name();
    AlgorandSetup.awaitRound(stake, ROUNDS);
    AlgorandSetup.awaitRound(tokens, 10);

    Site.Logo logo = new Site.Logo("image/svg+xml", ByteSource.wrap(LOGO.getBytes(UTF_8)));
    Site site =
        new Site(
            "Acme <Scan>",
            logo,
            logo,
            new Site.Colors("#a0a", "#fafaf0", "#101010", "#080", "#c00"));
    networks = List.of(algorand.served(), evm.served());
    branded = serve(new ApiSettings(Set.of(), Access.DEFAULT, site));
  }

  private static String serve(ApiSettings settings) {
    ApiServer api =
        new ApiServer(
            Stack.platform().services().reader().connect(),
            () -> networks,
            Retention.DEFAULT.versionGrace(),
            Host.idle(),
            settings);
    RUNNING.register(api::close);
    return "http://" + Ports.LOOPBACK + ":" + api.start(Ports.LOOPBACK, 0);
  }

  @BeforeEach
  void useTheBrandedServer() {
    VISITOR.use(branded);
  }

  @AfterAll
  static void stop() throws IOException {
    RUNNING.close();
  }

  @Test
  void theRankingTheChartAndAnAccountMatchTheLedger() {
    long round = ROUNDS + 300;
    List<Map.Entry<String, Long>> ranking =
        chain.truth().stakes(round).entrySet().stream()
            .sorted(
                Map.Entry.<String, Long>comparingByValue()
                    .reversed()
                    .thenComparing(Map.Entry.comparingByKey()))
            .toList();
    List<Map.Entry<String, Long>> top = ranking.stream().limit(25).toList();
    VISITOR.open(HOME);
    VISITOR.follow("Stake");
    VISITOR.submit("Voting round", Long.toString(round));

    assertThat(baseUnits(VISITOR.value("Online stake"), DECIMALS))
        .isEqualTo(chain.truth().totalStake(round));
    assertThat(VISITOR.value("Accounts")).isEqualTo(grouped(ranking.size()));
    assertThat(VISITOR.column("Accounts by stake", "Account"))
        .isEqualTo(Lists.transform(top, Map.Entry::getKey));
    assertThat(baseUnits(VISITOR.column("Accounts by stake", "Stake"), DECIMALS))
        .isEqualTo(Lists.transform(top, each -> BigInteger.valueOf(each.getValue())));

    for (int i = 0; i < 3; i++) {
      VISITOR.page().locator(".chart > svg").press("ArrowLeft");
    }
    long read = Long.parseLong(VISITOR.text("figcaption span").replaceAll("\\D", ""));
    assertThat(read).isLessThan(round);
    assertThat(baseUnits(VISITOR.text("figcaption b"), DECIMALS))
        .isEqualTo(chain.truth().totalStake(read));

    VISITOR.leaveBy(() -> VISITOR.page().locator("tbody .share").first().click());
    String account = top.get(0).getKey();
    assertThat(VISITOR.text(".heading .hash")).isEqualTo(account);
    assertThat(baseUnits(VISITOR.value("Stake"), DECIMALS))
        .isEqualTo(top.get(0).getValue().longValue());
    List<Long> rounds =
        Lists.transform(
            baseUnits(VISITOR.column("Changes of stake", "From round"), 0), BigInteger::longValue);
    assertThat(Lists.reverse(baseUnits(VISITOR.column("Changes of stake", "Stake"), DECIMALS)))
        .isNotEmpty()
        .isEqualTo(
            Lists.reverse(rounds).stream()
                .map(
                    each ->
                        BigInteger.valueOf(chain.truth().stakes(each).getOrDefault(account, 0L)))
                .toList());
  }

  @Test
  void keysAndProposersMatchTheLedgerOnAPhone() {
    VISITOR.takePhone();
    VISITOR.open(HOME + "/stake");
    VISITOR.assertFitsTheScreen();
    VISITOR.follow("Expiring keys");
    VISITOR.assertFitsTheScreen();
    String account = VISITOR.column("Expiring keys", "Account").get(0);
    long last = baseUnits(VISITOR.column("Expiring keys", "Last round").get(0), 0).longValue();
    assertThat(VISITOR.column("Expiring keys", "Rounds left").get(0))
        .isEqualTo(grouped(last - ROUNDS));
    assertThat(chain.truth().stakes(last)).containsKey(account);
    assertThat(chain.truth().stakes(last + 1)).doesNotContainKey(account);

    VISITOR.follow("Proposers");
    String proposer = VISITOR.column("Proposers", "Account").get(0);
    assertThat(VISITOR.column("Proposers", "Proposed").get(0))
        .isEqualTo(
            grouped(
                LongStream.rangeClosed(1, ROUNDS)
                    .filter(round -> chain.truth().proposer(round).equals(proposer))
                    .count()));
  }

  @Test
  void theSwitcherLeadsToANetworkThatOffersOnlyWhatItHas() {
    VISITOR.open(HOME);
    assertThat(VISITOR.texts(".sections a")).contains("Stake").doesNotContain("NFTs");
    VISITOR.page().locator(".bar summary").press("Enter");
    VISITOR.follow(tokensOnly);
    assertThat(VISITOR.texts(".sections a"))
        .contains("Rich list")
        .doesNotContain("Stake", "Transactions");

    // No balance of its coin is known.
    VISITOR.follow("Rich list");
    assertThat(VISITOR.address()).contains("token=0x");
    VISITOR.leaveBy(() -> VISITOR.page().locator("tbody a").first().click());
    assertThat(VISITOR.texts(".tabs a")).containsExactly("Overview", "Transfers");
    VISITOR.follow("Show all tokens");
    assertThat(VISITOR.column("Balances", "Id")).isNotEmpty();
    assertThat(VISITOR.texts("[role=alert]")).isEmpty();
    VISITOR.open("/" + tokensOnly + "/stake", 404);
    assertThat(VISITOR.text("[role=alert]")).contains("no voting stake");
  }

  @Test
  void balancesRemainWhenTheOtherFeaturesAreOff() {
    VISITOR.use(
        serve(
            new ApiSettings(
                Set.of(Feature.EXPLORER, Feature.EVENTS, Feature.EXPORT, Feature.POINTS),
                Access.DEFAULT,
                Site.DEFAULT)));
    VISITOR.open(HOME);
    assertThat(VISITOR.texts(".sections a"))
        .containsExactly("Overview", "Rich list", "Stake", "Tokens");
    VISITOR.follow("Rich list");
    assertThat(VISITOR.texts(".heading summary")).isEmpty();
    VISITOR.leaveBy(() -> VISITOR.page().locator("tbody a").first().click());
    assertThat(baseUnits(VISITOR.value("Balance"), DECIMALS).longValue())
        .isEqualTo(Collections.max(chain.truth().balances(ROUNDS).values()));
    assertThat(VISITOR.texts("[role=alert]")).isEmpty();
  }

  @Test
  void theBrandIsShownInBothThemesAndTheChoiceIsKept() {
    Page page = VISITOR.page();
    String background = "getComputedStyle(document.body).backgroundColor";
    VISITOR.open(HOME + "/tokens");
    assertThat(VISITOR.text(".brand")).isEqualTo("Acme <Scan>");
    assertThat(page.evaluate("document.querySelector('.brand img').naturalWidth")).isEqualTo(90);
    assertThat(page.evaluate(background)).isEqualTo("rgb(250, 250, 240)");

    page.getByLabel("Light or dark").press("Enter");
    assertThat(page.reload().headerValue("Content-Security-Policy"))
        .startsWith("default-src 'none'")
        .doesNotContain("unsafe");
    assertThat(page.evaluate(background)).isEqualTo("rgb(16, 16, 16)");
  }
}
