package io.chaintally.app.anvil;

import static io.chaintally.app.anvil.Scenario.ALICE;
import static io.chaintally.app.anvil.Scenario.BOB;
import static io.chaintally.app.anvil.Scenario.CAROL;
import static io.chaintally.app.anvil.Scenario.TRANSFER;
import static io.chaintally.app.anvil.Scenario.created;
import static io.chaintally.app.anvil.Tx.call;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.chains.evm.EvmAsset;
import io.chaintally.ingest.evm.BalanceReader;
import io.chaintally.ingest.evm.Question;
import io.chaintally.ingest.evm.Question.BlockId;
import io.chaintally.ingest.evm.Readings;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.simnode.evm.Addresses;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Readings and audits against a real EVM, with contracts that their logs do not explain. */
@Tag("full")
class AnvilReadingsTest {
  private static final Asset DOLLAR = Asset.of("erc20", created(ALICE, 0));
  private static final Asset ITEM = Asset.erc1155(created(ALICE, 1), BigInteger.TWO);
  private static final String AWKWARD = created(ALICE, 2);
  private static final Asset REBASING = Asset.of("erc20", created(BOB, 0));
  private static final Asset TOLL = Asset.of("erc20", created(BOB, 1));
  private static final Asset HOARDER = Asset.of("erc20", created(BOB, 2));
  private static final List<String> HOLDERS = List.of(ALICE, BOB, CAROL);
  private static final long START = 3;

  private static Anvil node;

  @BeforeAll
  static void deploy() throws Exception {
    node = new Anvil(Scenario.GENESIS);
    JsonNode code = Scenario.compile();
    node.mine(create(code, ALICE, "Dollar", "Items", "Awkward", "Aggregator"));
    node.copyCode(created(ALICE, 3), Addresses.MULTICALL);
    node.mine(
        call(ALICE, DOLLAR.contract(), TRANSFER, BOB, 700),
        call(ALICE, ITEM.contract(), "mintBatch(address,uint256)", ALICE, 100));
    node.mine(create(code, BOB, "Rebasing", "Toll", "Hoarder"));
    node.mine(
        call(BOB, DOLLAR.contract(), TRANSFER, CAROL, 50),
        call(ALICE, DOLLAR.contract(), TRANSFER, CAROL, 1),
        call(ALICE, ITEM.contract(), "send(address,uint256,uint256)", CAROL, 2, 30),
        call(BOB, REBASING.contract(), TRANSFER, CAROL, 400),
        call(BOB, TOLL.contract(), TRANSFER, CAROL, 5_000));
  }

  @AfterAll
  static void stop() {
    if (node != null) {
      node.close();
    }
  }

  @Test
  void oneMulticallReadsAllHoldersOfAContractAndItsSupply() {
    try (RpcClient rpc = client()) {
      BalanceReader reader = new BalanceReader(rpc);
      for (Asset asset : List.of(DOLLAR, ITEM)) {
        EvmAsset asked = EvmAsset.listedAs(asset.id(), asset.standard());
        List<Question> questions = new ArrayList<>(List.of(Question.supply(block(4), asked)));
        List<BigInteger> expected = new ArrayList<>(List.of(asset.supply(node, 4)));
        for (String holder : HOLDERS) {
          questions.add(Question.balance(block(4), asked, holder));
          expected.add(asset.balance(node, holder, 4));
        }

        assertThat(questions).map(reader.read(questions)::of).isEqualTo(expected);
      }
      assertThat(reader.calls()).isEqualTo(2);
    }
  }

  @Test
  void aCallThatBurnsItsGasRevertsOrAnswersOddlyLeavesTheOthersRight() {
    EvmAsset awkward = EvmAsset.listedAs(AWKWARD, "erc20");
    List<Question> questions =
        IntStream.rangeClosed(0, 5)
            .mapToObj(n -> Question.balance(block(4), awkward, "0x%040x".formatted(n)))
            .toList();
    try (RpcClient rpc = client()) {
      Readings readings = new BalanceReader(rpc).read(questions);

      assertThat(Lists.transform(questions, each -> String.valueOf(readings.of(each))))
          .containsExactly("5", "null", "null", "null", "9", "5");
      assertThat(readings.withoutState()).isEmpty();
    }
  }

  @Test
  void fromMidChainBalancesEndAsTheContractsHaveThem() throws Exception {
    try (Indexer indexer = Indexer.of(node.url()).from(START).start()) {
      awaitSettled(indexer);
      assertListed(indexer, DOLLAR, "partial");
      assertListed(indexer, ITEM, "partial");
      assertListed(indexer, TOLL, "unreliable");
      assertListed(indexer, HOARDER, "complete");
      assertListed(indexer, REBASING, "complete");
      assertThat(
              indexer
                  .get("/addresses/%s/balances?token=%s&at=%d".formatted(BOB, DOLLAR.id(), START))
                  .at("/data/0/balance")
                  .asText())
          .isEqualTo(DOLLAR.balance(node, BOB, START).toString());

      node.mine(call(CAROL, REBASING.contract(), "rebase()"));
      awaitSettled(indexer);

      assertListed(indexer, REBASING, "unreliable");
    }
  }

  private static void awaitSettled(Indexer indexer) {
    indexer.awaitBlock(node.height(), node.hash(node.height()));
    indexer.awaitUntil(() -> indexer.pipeline().status().done());
  }

  private static void assertListed(Indexer indexer, Asset asset, String coverage) {
    assertThat(indexer.get("/tokens/" + asset.id()).at("/data/coverage").asText())
        .isEqualTo(coverage);
    Expected.assertRows(
        indexer,
        "SELECT address, balance FROM balances WHERE token = '%s'".formatted(asset.id()),
        HOLDERS.stream()
            .map(holder -> Expected.row(holder, asset.balance(node, holder, node.height())))
            .filter(row -> !row.get(1).equals("0"))
            .toList());
  }

  private static Tx[] create(JsonNode code, String creator, String... names) {
    return Stream.of(names)
        .map(name -> Tx.create(creator, code.required(name).asText()))
        .toArray(Tx[]::new);
  }

  private static BlockId block(long height) {
    return new BlockId(height, node.hash(height));
  }

  private static RpcClient client() {
    return new RpcClient(List.of(new Provider(node.url())), null);
  }
}
