package io.chaintally.app.readings;

import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.avro.EvmReading;
import io.chaintally.chains.evm.EvmAsset;
import io.chaintally.ingest.SourceBlock;
import io.chaintally.ingest.evm.EvmSettings;
import io.chaintally.ingest.evm.EvmSource;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.schemas.Amounts;
import io.chaintally.simnode.evm.Addresses;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.Ledger;
import io.chaintally.simnode.evm.NodeOptions;
import io.chaintally.simnode.evm.Token;
import io.chaintally.simnode.evm.Transfer;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

/** Which blocks carry readings, as ingest fetches them. */
class FirstSightTest {
  private static final int START = 12;
  private static final int RUN = 4;

  @Property(tries = 8, seed = "5", shrinking = ShrinkingMode.OFF)
  void noHolderIsFirstSeenWithoutItsReadingInAnyOrderOfFetching(@ForAll long seed) {
    EvmChain chain = new EvmChain(ChainConfig.small(seed).withMulticall(1));
    chain.mine(START + 6 * RUN - 1);
    Random dice = new Random(seed);
    Map<Long, SourceBlock> fetched = new HashMap<>();
    try (EvmNode node = EvmNode.start(chain);
        EvmSource source =
            open(new RpcClient(List.of(new Provider(node.url().toString())), null))) {
      fetchShuffled(source, List.of(0, 0, 1, 2, 2, 3, 4, 5), dice, fetched);
      chain.reorganise(3 * RUN, 3 * RUN);
      source.forgetAbove(chain.height() - 3 * RUN);
      fetchShuffled(source, List.of(3, 4, 4, 5), dice, fetched);
    }

    assertFirstSightsAreRead(chain, START, fetched);
  }

  @Test
  void aPrunedNodeIsNotAskedAboutOldBlocksAndIsAskedAboutRecentOnes() {
    EvmChain chain = new EvmChain(ChainConfig.small(72));
    chain.mine(START + 30 * RUN - 1);
    Map<Long, SourceBlock> fetched = new HashMap<>();
    NodeOptions pruned = NodeOptions.defaults().withTraces(false).withStateHistory(9);
    try (Relay node = new Relay(chain, pruned);
        EvmSource source = open(node.client())) {
      fetch(source, 0, fetched);
      int afterFirstRun = node.readings();
      for (int run = 1; run < 27; run++) {
        fetch(source, run, fetched);
      }
      // The two that a contract costs when it first logs a wrap are no opening balances.
      assertThat(node.readings() - afterFirstRun).isLessThanOrEqualTo(4);
      List.of(27, 28, 29).forEach(run -> fetch(source, run, fetched));
    }

    long oldest = chain.height() - 9;
    fetched.forEach(
        (height, block) ->
            assertThat(block.frame().getEvm().getStateMissing()).isEqualTo(height < oldest));
    assertFirstSightsAreRead(chain, oldest, fetched);
  }

  private static EvmSource open(RpcClient rpc) {
    EvmSource source = new EvmSource(rpc, new EvmSettings(null, 256, Set.of()));
    source.open(Map.of(), START);
    return source;
  }

  private static void fetchShuffled(
      EvmSource source, List<Integer> runs, Random dice, Map<Long, SourceBlock> into) {
    List<Integer> order = new ArrayList<>(runs);
    Collections.shuffle(order, dice);
    order.forEach(run -> fetch(source, run, into));
  }

  private static void fetch(EvmSource source, int run, Map<Long, SourceBlock> into) {
    source.fetch(START + (long) run * RUN, RUN).forEach(block -> into.put(block.height(), block));
  }

  private static void assertFirstSightsAreRead(
      EvmChain chain, long from, Map<Long, SourceBlock> fetched) {
    Set<String> seen = new HashSet<>();
    for (long height = from; height <= chain.height(); height++) {
      Ledger ledger = chain.at(height);
      Map<String, BigInteger> read = new HashMap<>();
      for (EvmReading reading : fetched.get(height).frame().getEvm().getReadings()) {
        read.put(reading.getToken() + reading.getAddress(), Amounts.unsigned(reading.getBalance()));
      }
      for (Transfer transfer : ledger.transfers()) {
        Token token = ledger.token(transfer.token()).orElseThrow();
        String id = EvmAsset.listedAs(transfer.token(), token.standard().name()).fullId();
        for (String holder : List.of(transfer.from(), transfer.to())) {
          if (token.creationHeight() < START
              && !holder.equals(Addresses.ZERO)
              && seen.add(id + holder)) {
            assertThat(read).containsEntry(id + holder, ledger.balance(transfer.token(), holder));
          }
        }
      }
    }
    assertThat(seen).hasSizeGreaterThan(20);
  }
}
