package io.chaintally.app.points;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import io.chaintally.api.Json;
import io.chaintally.app.cli.InProcess;
import io.chaintally.app.testing.Chaintally.Outcome;
import io.chaintally.app.testing.CosmosSetup;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Stack;
import io.chaintally.chains.Moment;
import io.chaintally.ingest.IndexRange;
import io.chaintally.simnode.cosmos.Block;
import io.chaintally.simnode.cosmos.CosmosChain;
import io.chaintally.simnode.cosmos.CosmosConfig;
import io.chaintally.simnode.cosmos.CosmosNode;
import io.chaintally.simnode.cosmos.Names;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bank balances and a contract's wasm events, on a network that opens with a snapshot. */
class CosmosPointsTest {
  private static final int OPENING = 5;
  private static final int END = 70;
  private static final String PROGRAMME =
      """
      name: cosmos
      start: %s
      end: %s
      assets:
        - {network: %3$s, token: native, decimals: 6, price: 1}
        - network: %3$s
          token: native
          decimals: 6
          price: 3
          contract: %4$s
          deployed: %5$d
          deposits: {event: wasm, where: {action: bond}, account: from, amount: amount}
          withdrawals: []
      """;

  private final CosmosChain chain = new CosmosChain(CosmosConfig.small(93));

  @TempDir Path folder;

  @Test
  void theMessagesHaveTheLedgersPoints() throws Exception {
    IntStream.range(0, OPENING).forEach(i -> chain.mine(block -> {}));
    chain.mine(END - OPENING);
    try (CosmosNode node = new CosmosNode(chain);
        Indexer indexer =
            CosmosSetup.start(
                CosmosSetup.SIMULATED,
                new IndexRange(new Moment.Height(OPENING), null),
                1,
                node.url())) {
      indexer.awaitBlock(END, chain.head().hash());

      Map<String, BigInteger> exported = new HashMap<>();
      for (String line : export(indexer, OPENING, Names.VAULT).out().lines().toList()) {
        Json.read(line, JsonNode.class)
            .at("/set_balances/balances")
            .forEach(
                pair -> exported.put(pair.get(0).asText(), new BigInteger(pair.get(1).asText())));
      }

      assertThat(exported).isEqualTo(expected());
      assertThat(export(indexer, OPENING - 1, Names.VAULT).err()).contains("is indexed from");
      assertThat(export(indexer, OPENING, Names.contract("other")).err())
          .contains("keeps no logs of");
    }
  }

  private Outcome export(Indexer indexer, int start, String contract) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("points.yaml"),
            PROGRAMME.formatted(
                chain.at(start).time(),
                chain.at(END).time(),
                indexer.network(),
                contract,
                OPENING));
    return InProcess.run(
        ImmutableList.builder()
            .add("points", "export", file, "--format=cosmwasm", "--per-message=7")
            .addAll(Stack.options())
            .build());
  }

  private Map<String, BigInteger> expected() {
    Map<String, BigInteger> bonded = new HashMap<>();
    Map<String, BigInteger> sums = new HashMap<>();
    for (int height = OPENING; height < END; height++) {
      chain.at(height).transactions().stream()
          .flatMap(transaction -> transaction.events().stream())
          .map(Block.Event::attributes)
          .filter(pairs -> pairs.contains("bond"))
          .forEach(
              pairs ->
                  bonded.merge(
                      after(pairs, "from"),
                      new BigInteger(after(pairs, "amount")),
                      BigInteger::add));
      chain
          .balances(height)
          .get(Names.COIN)
          .forEach((address, held) -> sums.merge(address, held, BigInteger::add));
      bonded.forEach(
          (address, held) ->
              sums.merge(address, held.multiply(BigInteger.valueOf(3)), BigInteger::add));
    }
    assertThat(bonded).isNotEmpty();
    sums.put(Names.VAULT, BigInteger.ZERO);
    BigInteger blocksADay =
        BigInteger.valueOf(Duration.ofDays(1).dividedBy(CosmosConfig.BLOCK_TIME));
    return Maps.transformValues(
        sums, sum -> sum.multiply(BigInteger.TEN.pow(18 - 6)).divide(blocksADay));
  }

  private static String after(List<String> pairs, String key) {
    return pairs.get(pairs.indexOf(key) + 1);
  }
}
