package io.chaintally.app.deployed;

import static io.chaintally.app.testing.Chaintally.FREE_PORTS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.chaintally.app.Endpoints;
import io.chaintally.app.embedded.Services;
import io.chaintally.app.testing.Chaintally;
import io.chaintally.app.testing.Chaintally.Outcome;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Tables;
import io.chaintally.schemas.Topic;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The db commands and a power cut, as an operator meets them. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class OperationsTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  @TempDir Path folder;

  @Test
  void aBackupUnderLoadIsRestoredAndAPowerCutIsRepaired() throws Exception {
    EvmChain chain = new EvmChain(ChainConfig.small(43));
    chain.mine(400);
    try (EvmNode node = EvmNode.start(chain)) {
      Path config =
          Files.writeString(
              folder.resolve("run.yaml"),
              """
          networks:
            broken: {rpc: "%1$s", genesis: missing.json}
            main: {rpc: "%1$s", genesis: "%2$s"}
          """
                  .formatted(
                      node.url(),
                      Files.writeString(folder.resolve("genesis.json"), chain.genesisJson())));
      Path original = folder.resolve("original");
      Path backup = folder.resolve("saved.zip");
      try (Chaintally run =
          Chaintally.start(
              "run", "--config", config, "--data", original, "--rpc-rate", 150, FREE_PORTS)) {
        run.awaitOutput("broken has stopped, and the other networks go on");
        run.awaitOutput("main: block");
        assertThat(Chaintally.run("db", "backup", backup, "--data", original).out())
            .contains("main: blocks 0 to");
        assertThat(Chaintally.run("db", "reset", "--data", original, "--yes").err())
            .contains("Another Chaintally is using");
      }

      Path restored = folder.resolve("restored");
      Outcome restore = Chaintally.run("db", "restore", backup, "--data", restored);
      assertThat(restore.out()).as(restore.err()).contains("main: restored up to block");
      assertThat(JSON.readTree(restored.resolve("schemas.json").toFile()))
          .isEqualTo(JSON.readTree(original.resolve("schemas.json").toFile()));
      PathUtils.copyDirectory(restored.resolve("kafka"), folder.resolve("older-kafka"));
      List<Object> resume =
          List.of("run", "--config", config, "--network", "main", "--data", restored);
      long epoch = assertEndsLikeACleanRun(resume, restored, chain, node);
      assertThat(epoch).isGreaterThan(1);

      // As if none of Kafka's later writes had reached the disk.
      PathUtils.deleteDirectory(restored.resolve("kafka"));
      Files.move(folder.resolve("older-kafka"), restored.resolve("kafka"));
      chain.reorganise(3, 20);
      assertThat(assertEndsLikeACleanRun(resume, restored, chain, node)).isGreaterThan(epoch);

      Outcome unasked = Chaintally.run("db", "rewind", "--to", 100, "--data", restored);
      assertThat(unasked.status()).isEqualTo(1);
      assertThat(unasked.err())
          .contains("drops the blocks of main above 100", "Nothing was changed");
      assertThat(
              Chaintally.run(
                      "db", "rewind", "--to", 100, "--config", config, "--data", restored, "--yes")
                  .status())
          .isZero();
      Outcome holders =
          Chaintally.run("holders", "--data", restored, "--format", "json", "--limit", 1);
      assertThat(JSON.readTree(holders.out()).at("/data/0/balance").asText())
          .isEqualTo(Expected.richList(chain.at(100), "native").get(0).get(1));

      Files.writeString(restored.resolve("chaintally.json"), "{\"format\": 99}");
      assertThat(Chaintally.run("db", "migrate", "--data", restored).err())
          .contains("has format 99");
    }
  }

  /** Returns the epoch, which the topics' records must carry too. */
  private static long assertEndsLikeACleanRun(
      List<Object> command, Path data, EvmChain chain, EvmNode node) throws Exception {
    try (Chaintally run = Chaintally.start(command, FREE_PORTS);
        Indexer clean = Indexer.of(node.url()).genesis(chain.genesisJson()).start()) {
      Endpoints endpoints = ChaosTest.endpoints(run, data);
      Tables tables = new Tables(endpoints.clickhouse(), "main");
      ChaosTest.awaitValue(
          List.of(run), () -> tables.isAt(chain.height(), chain.head().hash()), done -> done);
      clean.awaitBlock(chain.height(), chain.head().hash());
      tables.assertSameAs(clean.tables().dump());
      long epoch = tables.number("SELECT epoch FROM status");
      assertThat(
              new TopicState(Services.of(data, endpoints).topics("main", 1)).read(Topic.PROGRESS))
          .isNotEmpty()
          .allMatch(progress -> progress.getEpoch() == epoch);
      assertThat(run.stop().status()).isZero();
      return epoch;
    }
  }
}
