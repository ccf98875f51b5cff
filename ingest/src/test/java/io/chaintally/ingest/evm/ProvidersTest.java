package io.chaintally.ingest.evm;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.io.Closer;
import io.chaintally.avro.EvmBlock;
import io.chaintally.avro.EvmContract;
import io.chaintally.chains.evm.Hex;
import io.chaintally.ingest.ChainSource;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.SourceBlock;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.ProviderHealth;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.schemas.Failure;
import io.chaintally.simnode.Fault;
import io.chaintally.simnode.evm.Addresses;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.NodeOptions;
import io.chaintally.simnode.evm.TokenKind;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An EVM source over several nodes that differ. */
class ProvidersTest {
  private static final NodeOptions FULL = NodeOptions.defaults().withFinalityDepth(10);

  private final EvmChain chain = mined(ChainConfig.small(41), 40);
  private final Closer closer = Closer.create();

  @AfterEach
  void stop() throws IOException {
    closer.close();
  }

  @Test
  void eachProviderIsAskedOnlyForWhatItHas() {
    EvmNode noReceipts = node(chain, FULL.withBlockReceipts(false).withStateHistory(2));
    EvmNode pruned = node(chain, FULL.withFirstBlock(20).withTraces(false));
    EvmNode archive = node(chain, FULL.withBlockReceipts(false));

    assertThat(fetchAll(open(noReceipts, pruned, archive)))
        .isEqualTo(fetchAll(open(node(chain, FULL))));
  }

  @Test
  void aWrapperIsKnownAlsoIfItIsFirstSeenEmpty() {
    EvmChain emptied = mined(ChainConfig.small(71).withTokens(TokenKind.REBASING), 40);
    long height =
        LongStream.rangeClosed(1, 40)
            .filter(each -> emptied.at(each).supply(Addresses.WRAPPER).signum() == 0)
            .filter(
                each ->
                    emptied.at(each).transfers().stream()
                        .anyMatch(transfer -> transfer.token().equals(Addresses.WRAPPER)))
            .findFirst()
            .orElseThrow();

    EvmBlock block = open(node(emptied, FULL)).fetch(height, 1).get(0).frame().getEvm();

    assertThat(block.getContracts())
        .filteredOn(contract -> Hex.of(contract.getAddress()).equals(Addresses.WRAPPER))
        .extracting(EvmContract::getWrapsCoin)
        .containsExactly(true);
  }

  @Test
  void historyThatEveryProviderHasPrunedIsAFailure() {
    EvmSource source =
        connect(node(chain, FULL.withFirstBlock(20)), node(chain, FULL.withFirstBlock(10)));
    source.open(Map.of(), 15);

    assertThat(source.fetch(15, 1).get(0).hash()).isEqualTo(chain.at(15).hash());
    assertThatThrownBy(() -> source.fetch(5, 1))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("no longer has block 5");
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"SHUFFLED_BATCH"})
  void aProviderThatAlwaysFailsInOneWayCostsNoBlock(Fault fault) {
    EvmNode faulty = node(chain, FULL);
    EvmNode sound = node(chain, FULL.withLatency(Duration.ofMillis(10)));
    EvmSource source = open(faulty, sound);
    List<SourceBlock> expected = fetchAll(open(node(chain, FULL)));
    faulty.faults().inject(1, fault);

    await()
        .pollDelay(Duration.ZERO)
        .until(
            () -> {
              assertThat(fetchAll(source)).isEqualTo(expected);
              return source.providers().get(0).failures() > 0;
            });
    assertThat(source.providers().get(1).failures()).isZero();
  }

  @Test
  void theHeadAndFinalityComeFromTheBestProviderAndDoNotFlap() {
    EvmNode stalled = node(chain, FULL.withFinalityStuckAt(3));
    EvmNode best = node(chain, FULL);
    EvmSource source = open(node(chain, FULL.withHeadStuckAt(25)), stalled, best);
    ChainSource.Head expected = new ChainSource.Head(40, chain.head().hash(), 30);
    assertThat(source.head()).isEqualTo(expected);

    stalled.faults().inject(0.5, Fault.NULL_RESULT);
    best.faults().inject(0.5, Fault.NULL_RESULT);

    for (int i = 0; i < 30; i++) {
      assertThat(source.head()).isEqualTo(expected);
    }
    assertThat(source.providers().get(0).state()).isEqualTo("behind");
  }

  @Test
  void aProviderWithoutTheFinalizedTagDoesNotOverruleOneThatHasIt() {
    EvmNode tagged = node(chain, FULL.withFinalityStuckAt(3));
    EvmNode untagged = node(chain, FULL.withoutFinality().withLatency(Duration.ofMillis(200)));
    RpcClient rpc = clientOf(untagged, tagged);
    closer.register(rpc::close);

    assertThat(new EvmSource(rpc, new EvmSettings(null, 5, Set.of())).head().finalHeight())
        .isEqualTo(3);
  }

  @Test
  void aProviderStuckOnAnOrphanedBranchGivesNoBlockOfIt() {
    EvmChain stuck = mined(ChainConfig.small(41), 40);
    chain.reorganise(5, 30);
    // Slower, so that the stuck one is the first choice.
    EvmSource source =
        open(node(stuck, FULL), node(chain, FULL.withLatency(Duration.ofMillis(10))));
    assertThat(stuck.at(38).hash()).isNotEqualTo(chain.at(38).hash());

    for (long height = 28; height <= 42; height++) {
      String hash = chain.at(height).hash();
      assertThat(source.fetch(height, 1).get(0).hash()).isEqualTo(hash);
      assertThat(requireNonNull(source.header(height)).hash()).isEqualTo(hash);
    }
  }

  @Test
  void onAFirstRunTheFirstReachableProviderNamesTheChain() {
    EvmNode down = node(chain, FULL);
    down.faults().refuse(503, "", null);
    EvmNode otherId = node(mined(ChainConfig.small(41).withChainId(5), 90), FULL);
    EvmNode otherGenesis = node(mined(ChainConfig.small(42), 90), FULL);
    EvmSource source = open(down, node(chain, FULL), otherId, otherGenesis);

    assertThat(source.head().hash()).isEqualTo(chain.head().hash());
    assertThat(states(source)).containsExactly("failing", "ok", "wrong-chain", "wrong-chain");

    down.faults().serve();

    awaitState(source, 0, "ok");
  }

  @Test
  void onResumingTheStoredChainDecides() {
    EvmNode right = node(chain, FULL);
    EvmNode wrong = node(mined(ChainConfig.small(42).withChainId(5), 90), FULL);
    Map<String, String> stored = connect(right).open(Map.of(), 0);
    EvmSource source = connect(wrong, right);

    assertThat(source.open(stored, 0)).isEqualTo(stored);
    assertThat(source.head().hash()).isEqualTo(chain.head().hash());
    assertThat(source.fetch(1, 1).get(0).frame().getEvm().getChainId()).isEqualTo(1337);

    assertThatThrownBy(() -> connect(wrong, wrong).open(stored, 0)).isInstanceOf(Failure.class);
    right.faults().refuse(429, "", "600");
    assertThatThrownBy(() -> connect(wrong, right).open(stored, 0))
        .isInstanceOf(NodeException.class);
  }

  @Test
  void aProviderThatComesBackWithAnotherChainIsLeftOut() {
    EvmNode replaced = EvmNode.start(chain, FULL);
    int port = replaced.url().getPort();
    EvmSource source = open(replaced, node(chain, FULL));
    EvmChain other = mined(ChainConfig.small(42), 90);
    replaced.close();
    awaitState(source, 0, "failing");

    closer.register(EvmNode.start(other, FULL, port)::close);

    awaitState(source, 0, "wrong-chain");
  }

  @Test
  void aRevokedKeyIsToldFromAMissingMethod() {
    EvmNode revoked = node(chain, FULL);
    EvmSource source = open(revoked, node(chain, FULL));

    revoked.faults().refuse(401, "", null);

    awaitState(source, 0, "refused");
    assertThat(source.providers().get(0).lastError()).contains("HTTP 401");
  }

  @Test
  void whenNoProviderAnswersTheStartCanBeTriedAgain() {
    EvmNode down = node(chain, FULL);
    down.faults().refuse(403, "", null);

    assertThatThrownBy(() -> connect(down))
        .isInstanceOf(NodeException.class)
        .hasMessageContainingAll("No EVM node answers", "HTTP 403", "Check the URL and its key");
  }

  private void awaitState(EvmSource source, int provider, String state) {
    await()
        .atMost(Duration.ofSeconds(40))
        .until(
            () -> {
              assertThat(source.head().hash()).isEqualTo(chain.head().hash());
              return states(source).get(provider).equals(state);
            });
  }

  private static List<String> states(EvmSource source) {
    return source.providers().stream().map(ProviderHealth::state).toList();
  }

  /** Checked against the ledger, so that two sources cannot agree on the wrong chain. */
  private List<SourceBlock> fetchAll(EvmSource source) {
    List<SourceBlock> blocks = new ArrayList<>();
    for (int from = 1; from < 40; from += 10) {
      try {
        blocks.addAll(source.fetch(from, 10));
      } catch (IncompleteBlockException e) {
        // Only its receipts show this fault. The second try must go elsewhere.
        blocks.addAll(source.fetch(from, 10));
      }
    }
    assertThat(blocks).allMatch(block -> block.hash().equals(chain.at(block.height()).hash()));
    return blocks;
  }

  private EvmSource open(EvmNode... nodes) {
    EvmSource source = connect(nodes);
    source.open(Map.of(), 0);
    return source;
  }

  private EvmSource connect(EvmNode... nodes) {
    RpcClient rpc = clientOf(nodes);
    closer.register(rpc::close);
    return new EvmSource(rpc, new EvmSettings(null, EvmSettings.DEFAULT_REORG_DEPTH, Set.of()));
  }

  private static RpcClient clientOf(EvmNode... nodes) {
    return new RpcClient(
        Stream.of(nodes).map(node -> new Provider(node.url().toString())).toList(), null);
  }

  private EvmNode node(EvmChain served, NodeOptions options) {
    EvmNode node = EvmNode.start(served, options);
    closer.register(node::close);
    return node;
  }

  private static EvmChain mined(ChainConfig config, int blocks) {
    EvmChain mined = new EvmChain(config);
    mined.mine(blocks);
    return mined;
  }
}
