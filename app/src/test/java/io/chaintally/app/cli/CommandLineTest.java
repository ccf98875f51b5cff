package io.chaintally.app.cli;

import static io.chaintally.app.testing.Chaintally.FREE_PORTS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.chaintally.app.DataFolder;
import io.chaintally.app.embedded.Ports;
import io.chaintally.app.testing.Chaintally;
import io.chaintally.app.testing.Chaintally.Outcome;
import io.chaintally.app.testing.Expected;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandLineTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  @TempDir Path folder;

  @Test
  void runSurvivesAKillStopsCleanlyAndItsFolderCanBeAskedEitherWay() throws Exception {
    EvmChain chain = new EvmChain(ChainConfig.small(51));
    chain.mine(60);
    Path genesis = Files.writeString(folder.resolve("genesis.json"), chain.genesisJson());
    Path data = folder.resolve("my data");
    String password;
    try (EvmNode node = EvmNode.start(chain)) {
      List<Object> run = List.of("run", "--rpc", node.url(), "--data", data);
      try (Chaintally killed =
          Chaintally.start(run, FREE_PORTS, "--genesis", genesis, "--network", "sim")) {
        killed.awaitOutput("sim: block 60, up to date");
        Path endpoints = data.resolve("endpoints.json");
        password = JSON.readTree(endpoints.toFile()).at("/clickhouse/password").asText();

        assertThat(Files.getPosixFilePermissions(endpoints))
            .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertRefused(Chaintally.run(run, FREE_PORTS), 1, "Another Chaintally is using");
        // The kill then falls in the middle of work.
        chain.reorganise(10, 400);
        killed.awaitOutput("Reorganisation");
      }
      try (Chaintally resumed = Chaintally.start(run, FREE_PORTS)) {
        resumed.awaitOutput("sim: block 450, up to date");

        assertThat(DataFolder.endpoints(data).orElseThrow().clickhouse().password())
            .isEqualTo(password);
        assertAnswers(chain, data);
        assertThat(Chaintally.run("verify", "native", "--all", "--data", data).err())
            .contains("No difference from the node at block 450");
        Outcome stopped = resumed.stop();
        assertThat(stopped.status()).isZero();
        assertThat(stopped.out() + stopped.err()).doesNotContain(password);
      }
      assertThat(data.resolve("endpoints.json")).doesNotExist();
      chain.mine(10);
      assertThat(Chaintally.run(run, FREE_PORTS, "--to", 455, "--exit-when-done").status())
          .isZero();
    }
    Outcome offline = Chaintally.run("status", "--data", data, "--format", "json");
    assertThat(JSON.readTree(offline.out()).get("indexedHeight").asInt()).isEqualTo(455);
  }

  @Test
  void theDemoSaysWhatItIsAndResumes() throws Exception {
    for (int start = 0; start < 2; start++) {
      try (Chaintally demo = Chaintally.start("demo", "--data", folder, FREE_PORTS)) {
        demo.awaitOutput("demo: block");
        Outcome holders =
            Chaintally.run("holders", "--data", folder, "--network", "demo", "--limit", 3);

        assertThat(holders.out().lines()).hasSize(4);
        assertThat(holders.err()).contains("Coverage is complete");
        demo.awaitOutput("demo-algorand: block");
        assertThat(Chaintally.run("stake", "--data", folder, "--limit", 2).out().lines())
            .hasSize(3);
        if (start == 1) {
          demo.awaitOutput("demo-hathor: step");
          assertThat(Chaintally.run("verify", "--data", folder, "--network", "demo-cosmos").err())
              .contains("No difference from the node");
        }
        Outcome stopped = demo.stop();
        assertThat(stopped.out()).contains("simulated", "/tokens/native/holders");
        assertThat(stopped.status()).isZero();
      }
    }
  }

  @Test
  void whatPreventsAStartIsOneLineWithARemedy() throws Exception {
    List<Object> run = List.of("run", "--data", folder);
    try (EvmNode node = EvmNode.start(new EvmChain(ChainConfig.small(52)));
        ServerSocket busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertRefused(
          Chaintally.run(run, "--rpc", node.url(), "--port", busy.getLocalPort()),
          1,
          "is in use. Stop what listens");
      Outcome wrongUrl =
          Chaintally.run(
              run,
              FREE_PORTS,
              "--rpc",
              "http://127.0.0.1:%d/v2/secret-key".formatted(Ports.anyFree().api()));
      assertRefused(wrongUrl, 1, "No EVM node answers");
      assertThat(wrongUrl.err() + Files.readString(folder.resolve("chaintally.log")))
          .doesNotContain("secret-key");
      assertRefused(Chaintally.run(run, "--rpc", "localhost:8545"), 1, "http://localhost:8545");
      assertRefused(Chaintally.run(run, "--rpc", node.url(), "--genisis", "x"), 2, "--genesis");
      assertRefused(
          Chaintally.run(run, "--rpc", node.url(), "--from", "yesterday"), 2, "a date such as");
      try (Chaintally noPython =
          new Chaintally(
              Map.of(
                  "CHAINTALLY_PYTHON", "no-such-python", "CHAINTALLY_RPC", node.url().toString()),
              run,
              FREE_PORTS)) {
        assertRefused(noPython.outcome(), 1, "Install Python");
      }
    }
  }

  private static void assertAnswers(EvmChain chain, Path data) throws Exception {
    List<List<String>> richList = Expected.richList(chain.at(200), "native");
    Outcome holders =
        Chaintally.run("holders", "ETH", "--at", 200, "--data", data, "--format", "csv");
    assertThat(
            holders
                .out()
                .lines()
                .skip(1)
                .map(line -> Splitter.on(',').splitToList(line).subList(1, 3)))
        .containsExactlyElementsOf(richList.subList(0, Math.min(100, richList.size())));

    String address = richList.get(1).get(0);
    Outcome balance =
        Chaintally.run("balance", address, "--token", "native", "--data", data, "--format", "json");
    assertThat(JSON.readTree(balance.out()).at("/data/0/balance").asText())
        .isEqualTo(chain.head().balance("native", address).toString());

    String query =
        "SELECT * FROM balances WHERE token IN (SELECT token FROM tokens WHERE coverage = 'complete')";
    assertThat(
            Chaintally.run("sql", query, "--data", data, "--format", "csv").out().lines().skip(1))
        .containsExactlyInAnyOrderElementsOf(
            Lists.transform(Expected.balanceRows(chain.head()), row -> String.join(",", row)));
    assertRefused(Chaintally.run("holders", "--at", 9999, "--data", data), 1, "from 0 to 450");
    assertRefused(Chaintally.run("sql", "SELECT nothing", "--data", data), 1, "UNKNOWN_IDENTIFIER");
  }

  private static void assertRefused(Outcome outcome, int status, String message) {
    assertThat(outcome.err().lines())
        .singleElement()
        .asString()
        .startsWith("chaintally: ")
        .contains(message);
    assertThat(outcome.status()).isEqualTo(status);
  }
}
