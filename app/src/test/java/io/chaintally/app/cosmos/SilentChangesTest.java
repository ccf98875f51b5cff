package io.chaintally.app.cosmos;

import static io.chaintally.simnode.cosmos.Names.COIN;
import static io.chaintally.simnode.cosmos.Names.CW20;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.app.testing.CosmosSetup;
import io.chaintally.app.testing.Indexer;
import io.chaintally.chains.Moment;
import io.chaintally.ingest.IndexRange;
import io.chaintally.simnode.cosmos.Coin;
import io.chaintally.simnode.cosmos.CosmosChain;
import io.chaintally.simnode.cosmos.CosmosConfig;
import io.chaintally.simnode.cosmos.CosmosNode;
import io.chaintally.simnode.cosmos.CosmosNodeOptions;
import io.chaintally.simnode.cosmos.Names;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A start in mid-chain on an old-style node, and then each kind of change that has no event. */
class SilentChangesTest {
  private static final CosmosChain CHAIN = new CosmosChain(CosmosConfig.small(12));
  private static final String ALICE = Names.account(3);
  private static final String BOB = Names.account(4);
  private static final long START = 62;
  private static final int AIRDROP = 50_100;

  private static CosmosNode node;
  private static Indexer indexer;

  @BeforeAll
  static void index() throws Exception {
    CHAIN.mine(60);
    CHAIN.mine(
        block -> {
          Stream.of("upayout", "umoved", "ugrown", "uquiet")
              .forEach(denom -> block.mint(ALICE, new Coin(denom, 900)));
          IntStream.range(0, AIRDROP)
              .forEach(i -> block.changeSilently("uairdrop", Names.account(i), BigInteger.TWO));
        });
    CHAIN.mine(block -> block.send(ALICE, BOB, new Coin("uquiet", 900)));
    CHAIN.mine(block -> block.reject(BOB));
    CHAIN.mine(block -> block.failSilently(BOB));
    CHAIN.mine(
        block ->
            block.payInBulk(ALICE, List.of(BOB, Names.account(700)), new Coin("upayout", 100)));
    CHAIN.mine(block -> block.execute(BOB, CW20, "action", "transfer", "amount", "5"));
    CHAIN.mine(
        block -> {
          block.changeSilently("umoved", ALICE, BigInteger.valueOf(-900));
          block.changeSilently("umoved", Names.account(701), BigInteger.valueOf(900));
          block.changeSilently("ugrown", Names.account(702), BigInteger.TEN);
          block.mint(BOB, new Coin("unew", 1));
        });
    node =
        new CosmosNode(
            CHAIN, CosmosNodeOptions.ARCHIVE.upgradedAt(Long.MAX_VALUE).prunedBelow(40, START));
    IndexRange range = new IndexRange(Moment.parse(CHAIN.at(START).time().toString()), null);
    indexer = CosmosSetup.start(CosmosSetup.SIMULATED, range, 2, node.url());
    CosmosSetup.awaitDone(indexer, CHAIN.height());
  }

  @AfterAll
  static void stop() {
    indexer.close();
    node.close();
  }

  @Test
  void everyBalanceEndsAsTheLedgerHasIt() {
    assertThat(CosmosSetup.balances(indexer.tables()))
        .isEqualTo(CosmosSetup.ledger(CHAIN, CHAIN.height()));
  }

  @Test
  void aStartInMidChainIsCompleteAndKeepsItsFirstBlocksDeltas() {
    assertThat(indexer.sql("SELECT token FROM tokens WHERE coverage = 'complete' ORDER BY token"))
        .flatMap(row -> row)
        .containsExactly(Names.FACTORY, Names.IBC, "uairdrop", "unew", "uquiet");
    assertThat(
            indexer.sql(
                "SELECT height, address, delta, balance FROM balance_changes WHERE token = 'uquiet'"))
        .containsExactlyInAnyOrder(
            List.of("62", ALICE, "-900", "0"), List.of("62", BOB, "900", "900"));
  }

  @Test
  void anOpeningThatTakesSeveralFramesIsWhole() {
    assertThat(indexer.get("/tokens/uairdrop?at=" + START).at("/data/holders").asInt())
        .isEqualTo(AIRDROP);
    // The mint module passes on all that it gets, and so has no change.
    assertThat(indexer.get("/status").at("/data/addresses").asLong())
        .isEqualTo(indexer.tables().number("SELECT uniqExact(address) + 1 FROM balance_changes"));
  }

  /** Report 10618 of the Cosmos SDK. The rejected transaction a block earlier looks the same. */
  @Test
  void aFeeWithoutEventsIsChargedInItsBlockAndReported() {
    assertThat(reason(COIN)).endsWith("at height 64.");
    assertThat(changes(COIN, 64)).contains(List.of(BOB, "-500"));
  }

  /** Report 621 of Osmosis's fork of the SDK. */
  @Test
  void payoutsWithoutCoinReceivedAreReadInTheirBlockAndReported() {
    assertThat(reason("upayout")).contains("200 more spent").endsWith("at height 65.");
    assertThat(changes("upayout", 65))
        .containsExactlyInAnyOrder(
            List.of(ALICE, "-200"), List.of(BOB, "100"), List.of(Names.account(700), "100"));
  }

  @Test
  void aCw20TransferWithoutItsPartiesIsReported() {
    assertThat(reason(CW20)).contains("lacks an address").endsWith("at height 66.");
  }

  @Test
  void theAuditFindsWhatAnUpgradeWrote() {
    assertThat(reason("ugrown")).contains("a supply of 910, and the blocks 900");
    assertThat(reason("umoved")).contains(Names.account(701));
  }

  private static String reason(String token) {
    JsonNode info = indexer.get("/tokens/" + token).get("data");
    assertThat(info.get("coverage").asText()).isEqualTo("unreliable");
    return info.get("coverageReason").asText();
  }

  private static List<List<String>> changes(String token, long height) {
    return indexer.sql(
        "SELECT address, delta FROM balance_changes WHERE token = '%s' AND height = %d"
            .formatted(token, height));
  }
}
