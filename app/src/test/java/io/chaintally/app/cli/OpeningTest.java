package io.chaintally.app.cli;

import static io.chaintally.app.testing.Chaintally.FREE_PORTS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import io.chaintally.app.DataFolder;
import io.chaintally.app.Endpoints;
import io.chaintally.app.testing.Chaintally;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Packages;
import io.chaintally.app.testing.Program;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpeningTest {
  private final EvmChain chain = new EvmChain(ChainConfig.small(61));

  @TempDir Path folder;

  @Test
  void aFolderIsOpenedAndClosedAgainAndConfluentsClientReadsItEitherWay() throws Exception {
    Path genesis = Files.writeString(folder.resolve("genesis.json"), chain.genesisJson());
    Path data = folder.resolve("data");
    try (EvmNode node = EvmNode.start(chain)) {
      for (boolean open : List.of(false, true, false)) {
        chain.mine(10);
        List<Object> run =
            List.of("run", "--rpc", node.url(), "--genesis", genesis, "--data", data);
        List<String> advertise = open ? List.of("--advertise", "localhost") : List.of();
        try (Chaintally program = Chaintally.start(run, FREE_PORTS, advertise)) {
          program.awaitOutput("block %d, up to date".formatted(chain.height()));
          Endpoints.ConsumerLogin login = DataFolder.endpoints(data).orElseThrow().consumer();

          assertThat(login != null).isEqualTo(open);
          assertThat(nativeBalancesFromTopics(data))
              .containsExactlyInAnyOrderElementsOf(Expected.richList(chain.head(), "native"));
          Chaintally.Outcome stopped = program.stop();
          assertThat(stopped.out().contains("Nothing is encrypted")).isEqualTo(open);
          if (open) {
            JsonNode logins = new ObjectMapper().readTree(data.resolve("logins.json").toFile());
            assertThat(stopped + Files.readString(data.resolve("chaintally.log")))
                .doesNotContain(login.password(), logins.at("/stages/password").asText());
          }
        }
      }
    }
  }

  private List<List<String>> nativeBalancesFromTopics(Path data) throws Exception {
    try (Program example =
        new Program(
            Packages.ROOT.resolve("docs/examples"),
            Map.of("PYTHONPATH", Packages.pip().toString()),
            List.of(
                Packages.PYTHON,
                "balances.py",
                "evm",
                "--data=" + data,
                "--wait-for=" + chain.height()))) {
      return example
          .awaitSuccess()
          .lines()
          .filter(line -> line.startsWith("native,"))
          .map(line -> Splitter.on(',').splitToList(line).subList(1, 3))
          .toList();
    }
  }
}
