package io.chaintally.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.clickhouse.client.api.Client;
import io.chaintally.app.embedded.EmbeddedClickHouse.User;
import io.chaintally.app.embedded.Services;
import io.chaintally.app.testing.AlgorandSetup;
import io.chaintally.app.testing.EventStream;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Stack;
import io.chaintally.app.testing.Tables;
import io.chaintally.ingest.algorand.AlgorandSettings;
import io.chaintally.schemas.Failure;
import io.chaintally.schemas.TopicRemover;
import io.chaintally.simnode.algorand.AlgorandChain;
import io.chaintally.simnode.algorand.AlgorandConfig;
import io.chaintally.simnode.algorand.AlgorandNode;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.NodeOptions;
import io.chaintally.sink.Cut;
import io.chaintally.sink.Lease;
import io.chaintally.sink.Store;
import io.chaintally.sink.StoreEditor;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rewind, restore, reset and rebuild must each end as one clean run does. */
class EpochTest {
  private final Services services = Stack.platform().services();
  private final Client clickHouse = services.writer().connect();
  private final EvmChain chain = new EvmChain(ChainConfig.small(31));
  private final EvmNode node = EvmNode.start(chain, NodeOptions.defaults().withoutFinality());

  @TempDir Path folder;

  @AfterEach
  void close() {
    node.close();
    clickHouse.close();
  }

  @Test
  void aDeepReorganisationNamesTheRewindThatMendsIt() throws Exception {
    Indexer.Setup setup = setup().shards(3);
    try (Indexer indexer = indexWithForks(setup)) {
      long common = chain.height() - 17;
      chain.reorganise(17, 25);

      assertThat(indexer.pipeline().failure().get(1, TimeUnit.MINUTES))
          .isInstanceOf(Failure.class)
          .hasMessageContaining(
              "`chaintally db rewind --to %d --network %s`", common, setup.network());
      try (EventStream events =
          new EventStream(indexer.apiUrl() + "/api/v1/" + setup.network() + "/events")) {
        events.next();
        epoch(setup).cutTo(store(setup).cut(common));
        assertThat(events.until(event -> event.name().equals("reset")).toString())
            .contains("rewound");
      }

      assertThat(indexer.get("/status").at("/data/epoch").asLong()).isGreaterThan(1);
      assertThat(indexer.get("/tokens/native/holders?limit=1").at("/data/0/balance").asText())
          .isEqualTo(Expected.richList(chain.at(common), "native").get(0).get(1));
    }
    assertResumesLikeACleanRun(setup);
  }

  @Test
  void topicsThatWereLostAreRepairedAtTheNextStart() throws Exception {
    Indexer.Setup setup = setup();
    indexWithForks(setup).close();
    TopicRemover.remove(services.topics(setup.network(), 1));

    assertResumesLikeACleanRun(setup);
    assertThat(store(setup).epoch().number()).isGreaterThan(1);
  }

  @Test
  void aRewindThatWasCutShortIsFinishedAtTheNextStart() throws Exception {
    Indexer.Setup setup = setup();
    indexWithForks(setup).close();
    StoreEditor editor = new StoreEditor(new Lease(clickHouse, setup.network()));
    editor.begin(store(setup).cut(10));
    assertThat(Tables.onStack(setup.network()).sql("SELECT * FROM balances")).isEmpty();

    assertResumesLikeACleanRun(setup);
  }

  @Test
  void aRebuildMakesTheVersionsThatTheTopologyGoesOnFrom() throws Exception {
    Indexer.Setup setup = setup();
    indexWithForks(setup).close();
    Tables writable = new Tables(Stack.platform().clickHouse().login(User.SINK), setup.network());
    Map<String, List<String>> before = new HashMap<>();
    for (String table : List.of("_holdings", "_ranks", "_tokens", "_token_days")) {
      String live =
          "SELECT * EXCEPT until FROM %s_at(position = (SELECT sequence FROM status))"
              .formatted(table);
      before.put(live, Expected.sorted(writable.sql(live)));
      writable.sql("TRUNCATE TABLE " + table);
    }

    new StoreEditor(new Lease(clickHouse, setup.network())).rebuild(null);

    before.forEach(
        (live, rows) ->
            assertThat(Expected.sorted(writable.sql(live))).as(live).isNotEmpty().isEqualTo(rows));
    assertResumesLikeACleanRun(setup);
    assertThat(store(setup).epoch().number()).isEqualTo(1);
  }

  @Test
  void aResetFreesTheSettingsAndRaisesTheEpoch() throws Exception {
    Indexer.Setup setup = setup();
    indexWithForks(setup).close();

    epoch(setup).cutTo(Cut.NOTHING);

    assertThat(new Catalog(clickHouse).find(setup.network())).isNull();
    assertResumesLikeACleanRun(setup.shards(2));
    assertThat(Tables.onStack(setup.network()).number("SELECT epoch FROM status")).isGreaterThan(1);
  }

  @Test
  void stakeIsWholeAfterARewindAndAfterARestore() throws Exception {
    try (AlgorandChain rounds = new AlgorandChain(AlgorandConfig.small(5));
        AlgorandNode server = AlgorandNode.blockServer(rounds)) {
      rounds.mine(1500);
      AlgorandSetup setup = new AlgorandSetup(2);
      AlgorandSettings nodes = AlgorandSettings.of(server.url());
      Map<String, List<String>> clean;
      try (Indexer indexer = setup.start(nodes)) {
        AlgorandSetup.awaitRound(indexer, 1500);
        clean = indexer.tables().dump();
      }
      String name = setup.network();
      NewEpoch epoch = new NewEpoch(services, clickHouse, name, new Lease(clickHouse, name));
      epoch.cutTo(new Store(clickHouse, name).cut(777));
      BackupFile.write(folder.resolve("stake.zip"), clickHouse, List.of(name), null);
      epoch.cutTo(Cut.NOTHING);
      try (BackupFile backup = BackupFile.open(folder.resolve("stake.zip"))) {
        epoch = new NewEpoch(services, clickHouse, name, new Lease(clickHouse, name));
        epoch.restore(backup);
      }
      assertThat(Tables.onStack(name).number("SELECT max(round) FROM online_stake_totals"))
          .isEqualTo(1090);

      try (Indexer indexer = setup.start(nodes)) {
        AlgorandSetup.awaitRound(indexer, 1500);
        indexer.tables().assertSameAs(clean);
        assertThat(clean.get("online_stake_ag100k")).isNotEmpty();
      }
    }
  }

  @Test
  void dailyBackupsAreTakenOnceAndPrunedAndADamagedOneIsRefused() throws Exception {
    Indexer.Setup setup = setup();
    String name = setup.network();
    Path other = Files.writeString(folder.resolve("notes.zip"), "mine");
    try (Indexer indexer = indexWithForks(setup)) {
      BackupSchedule.Settings settings = new BackupSchedule.Settings(folder, LocalTime.of(3, 0), 2);
      for (String now : List.of("01T12:00", "02T02:59", "02T03:00", "05T09:00", "05T23:00")) {
        Clock clock = Clock.fixed(Instant.parse("2027-03-" + now + ":00Z"), ZoneOffset.UTC);
        assertThat(
                new BackupSchedule(services.writer(), settings, List.of(name), null, clock)
                    .takeWhatIsDue())
            .isNull();
      }
      assertThat(indexer.pipeline().failure()).isNotDone();
    }
    Path newest = folder.resolve(name + ".2027-03-05.zip");
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files)
          .containsExactlyInAnyOrder(other, folder.resolve(name + ".2027-03-02.zip"), newest);
    }

    BackupFile.open(newest).close();
    try (RandomAccessFile bytes = new RandomAccessFile(newest.toFile(), "rw")) {
      bytes.seek(bytes.length() / 3);
      bytes.writeLong(0);
    }
    assertThatThrownBy(() -> BackupFile.open(newest)).hasMessageContaining("is damaged");
    assertThatThrownBy(() -> BackupFile.open(other)).hasMessageContaining("is not a backup");
  }

  private Indexer.Setup setup() throws IOException {
    return Indexer.of(node.url()).genesis(chain.genesisJson()).reorgDepth(6);
  }

  /** So that the stored history has reverted rows, and versions that a revert wrote. */
  private Indexer indexWithForks(Indexer.Setup setup) throws Exception {
    chain.mine(25);
    Indexer indexer = setup.start();
    for (int depth : List.of(3, 5, 2)) {
      indexer.awaitBlock(chain.height(), chain.head().hash());
      chain.reorganise(depth, depth + 4);
    }
    indexer.awaitBlock(chain.height(), chain.head().hash());
    return indexer;
  }

  private void assertResumesLikeACleanRun(Indexer.Setup setup) throws Exception {
    chain.mine(12);
    try (Indexer resumed = setup.start()) {
      resumed.awaitBlock(chain.height(), chain.head().hash());
      chain.reorganise(4, 6);
      resumed.awaitBlock(chain.height(), chain.head().hash());
      new Expected(chain).assertViews(resumed);
      try (Indexer clean = setup().start()) {
        clean.awaitBlock(chain.height(), chain.head().hash());
        resumed.tables().assertSameAs(clean.tables().dump());
      }
    }
  }

  private Store store(Indexer.Setup setup) {
    return new Store(clickHouse, setup.network());
  }

  private NewEpoch epoch(Indexer.Setup setup) {
    return new NewEpoch(
        services, clickHouse, setup.network(), new Lease(clickHouse, setup.network()));
  }
}
