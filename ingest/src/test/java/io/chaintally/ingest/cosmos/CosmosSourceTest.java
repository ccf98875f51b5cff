package io.chaintally.ingest.cosmos;

import static io.chaintally.simnode.cosmos.CosmosNodeOptions.ARCHIVE;
import static io.chaintally.simnode.cosmos.CosmosNodeOptions.OLD_ARCHIVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import com.google.common.io.Closer;
import io.chaintally.avro.Audit;
import io.chaintally.avro.CosmosToken;
import io.chaintally.avro.Frame;
import io.chaintally.avro.Reading;
import io.chaintally.chains.cosmos.CosmosNetwork;
import io.chaintally.ingest.SourceBlock;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.schemas.Amounts;
import io.chaintally.schemas.Failure;
import io.chaintally.simnode.cosmos.CosmosChain;
import io.chaintally.simnode.cosmos.CosmosConfig;
import io.chaintally.simnode.cosmos.CosmosNode;
import io.chaintally.simnode.cosmos.CosmosNodeOptions;
import io.chaintally.simnode.cosmos.Names;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The opening and the readings, as frames carry them. The chain starts at height 1000. */
class CosmosSourceTest {
  private static final long FIRST = 1000;
  private static final CosmosSettings DEFAULTS = CosmosSettings.of(Set.of(), Set.of());
  private static final CosmosChain CHAIN =
      new CosmosChain(CosmosConfig.small(3).withFirstHeight(FIRST));

  private final Closer opened = Closer.create();

  @BeforeAll
  static void mine() {
    CHAIN.mine(40);
  }

  @AfterEach
  void close() throws IOException {
    opened.close();
  }

  @Test
  void anOldNodesGenesisIsReadInChunksWithItsTransactions() {
    CosmosSource source = source(DEFAULTS, OLD_ARCHIVE.prunedBelow(0, FIRST + 30));

    assertThat(source.startHeight(null)).isEqualTo(FIRST);
    assertThat(source.open(Map.of(), FIRST))
        .containsEntry("opening", "genesis")
        .containsEntry("prefix", "sim");
    Audit audit = source.fetch(FIRST, 1).get(0).frame().getAudit();
    assertThat(audit.getCompleted()).containsExactlyInAnyOrder(Names.COIN, Names.IBC);
    assertThat(held(audit))
        .isEqualTo(Maps.filterKeys(CHAIN.balances(FIRST), audit.getCompleted()::contains));
  }

  @Test
  void whereHoldersCannotBeListedEachIsReadWhenItFirstMoves() {
    CosmosSource source = source(DEFAULTS, OLD_ARCHIVE);
    source.open(Map.of(), FIRST + 5);

    Set<Holding> read = new HashSet<>();
    for (SourceBlock block : source.fetch(FIRST + 6, 20)) {
      for (Reading reading : block.frame().getAudit().getReadings()) {
        assertThat(read.add(new Holding(reading.getToken(), reading.getAddress()))).isTrue();
        assertThat(Amounts.unsigned(reading.getBalance()))
            .isEqualTo(
                CHAIN
                    .balances(block.height())
                    .get(reading.getToken())
                    .getOrDefault(reading.getAddress(), BigInteger.ZERO));
      }
      for (CosmosToken token : block.frame().getCosmos().getTokens()) {
        assertThat(token.getGap()).contains("did not list");
        token
            .getDeltas()
            .forEach(
                delta -> assertThat(read).contains(new Holding(token.getId(), delta.getAddress())));
      }
    }
  }

  @Test
  void theZerosOfAnOldNodesPrunedStateAreNoBalances() {
    Holding rich = new Holding(Names.COIN, Names.account(2));
    Holding poor = new Holding(Names.COIN, Names.account(999));
    CosmosNodeOptions pruned = OLD_ARCHIVE.prunedBelow(0, FIRST + 30);

    assertThatThrownBy(() -> new ChainState(client(pruned)).balances(FIRST, List.of(rich)))
        .isInstanceOf(NoState.class);
    assertThat(
            new ChainState(client(pruned, ARCHIVE.prunedBelow(0, FIRST + 30), OLD_ARCHIVE))
                .balances(FIRST, List.of(rich, poor)))
        .isEqualTo(
            Map.of(
                rich,
                CHAIN.balances(FIRST).get(Names.COIN).get(rich.address()),
                poor,
                BigInteger.ZERO));
  }

  @Test
  void denomsBeyondTheLimitStayPartialAndTheNativeOneComesFirst() {
    int holders = CHAIN.balances(FIRST).get(Names.COIN).size();
    CosmosSource source =
        source(new CosmosSettings(null, null, Set.of(), Set.of(), holders), ARCHIVE);
    source.open(Map.of(), FIRST);

    Frame frame = source.fetch(FIRST, 1).get(0).frame();
    assertThat(frame.getAudit().getCompleted()).containsExactly(Names.COIN);
    assertThat(frame.getCosmos().getTokens())
        .filteredOn(token -> token.getId().equals(Names.IBC))
        .singleElement()
        .satisfies(token -> assertThat(token.getGap()).contains("--opening-balances"));
  }

  @Test
  void aPrunedNodeNeedsAStartThatItHas() {
    CosmosSource source = source(DEFAULTS, ARCHIVE.prunedBelow(FIRST + 10, FIRST + 20));

    assertThatThrownBy(() -> source.startHeight(null))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("from 1010 on");
    assertThatThrownBy(() -> source.open(Map.of(), FIRST + 9))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("lowest height is 1010");
    assertThatThrownBy(() -> source.open(Map.of(), FIRST + 99))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("past the node's newest");
    assertThat(source.open(Map.of(), FIRST + 19)).containsEntry("opening", "touched");
    assertThat(source.open(Map.of(), FIRST + 20))
        .containsEntry("opening", "listed")
        .containsEntry("nativeDenom", Names.COIN);
  }

  @Test
  void aGenesisMustFitTheChainAndTheStart(@TempDir Path folder) throws IOException {
    Path own = Files.writeString(folder.resolve("own.json"), CHAIN.genesisJson());
    Path other =
        Files.writeString(
            folder.resolve("other.json"), new CosmosChain(CosmosConfig.small(4)).genesisJson());
    Path cut = Files.writeString(folder.resolve("cut.json"), CHAIN.genesisJson().substring(0, 900));
    RpcClient rpc = client(ARCHIVE);

    Map.of(
            own,
            "before block 1000, not 1001",
            other,
            "of the chain simnet-4",
            cut,
            "not whole JSON",
            folder.resolve("none"),
            "no such file")
        .forEach(
            (file, message) ->
                assertThatThrownBy(
                        () ->
                            new CosmosSource(rpc, DEFAULTS.withGenesis(file), network -> {})
                                .open(Map.of(), FIRST + 1))
                    .isInstanceOf(Failure.class)
                    .hasMessageContaining(message));
  }

  @Test
  void aLaterRunKeepsTheChainTheDenomAndTheContracts() {
    RpcClient rpc = client(ARCHIVE);
    Function<CosmosSettings, CosmosSource> source =
        settings -> new CosmosSource(rpc, settings, network -> {});
    Map<String, String> stored =
        source.apply(CosmosSettings.of(Set.of(Names.CW20), Set.of())).open(Map.of(), FIRST);

    assertThat(source.apply(DEFAULTS).open(stored, FIRST)).isEqualTo(stored);
    assertThatThrownBy(
            () ->
                source.apply(CosmosSettings.of(Set.of(Names.VAULT), Set.of())).open(stored, FIRST))
        .hasMessageContaining("indexed with --cw20 " + Names.CW20);
    assertThatThrownBy(
            () ->
                source
                    .apply(new CosmosSettings(null, "ufoo", Set.of(), Set.of(), 9))
                    .open(stored, FIRST))
        .hasMessageContaining("native denom usim, not ufoo");
    assertThatThrownBy(
            () -> source.apply(DEFAULTS).adopt(Map.of(CosmosNetwork.CHAIN_ID, "other-1")))
        .hasMessageContaining("indexed from other-1");
  }

  private static Map<String, Map<String, BigInteger>> held(Audit audit) {
    Map<String, Map<String, BigInteger>> held = new HashMap<>();
    audit.getReadings().stream()
        .filter(reading -> Amounts.unsigned(reading.getBalance()).signum() > 0)
        .forEach(
            reading ->
                held.computeIfAbsent(reading.getToken(), token -> new HashMap<>())
                    .put(reading.getAddress(), Amounts.unsigned(reading.getBalance())));
    return held;
  }

  private CosmosSource source(CosmosSettings settings, CosmosNodeOptions options) {
    return new CosmosSource(client(options), settings, network -> {});
  }

  private RpcClient client(CosmosNodeOptions... nodes) {
    List<Provider> providers = new ArrayList<>();
    for (CosmosNodeOptions options : nodes) {
      CosmosNode node = new CosmosNode(CHAIN, options);
      opened.register(node::close);
      providers.add(new Provider(node.url().toString()));
    }
    RpcClient rpc = new RpcClient(providers, null);
    opened.register(rpc::close);
    return rpc;
  }
}
