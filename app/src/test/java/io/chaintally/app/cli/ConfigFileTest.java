package io.chaintally.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

class ConfigFileTest {
  @TempDir Path folder;

  @Test
  void eachNetworkGetsTheSharedKeysAndItsOwn() throws IOException {
    List<Map<String, List<String>>> networks =
        read(
            """
            \uFEFFrpc-rate: 5\r
            networks:
              base:
                rpc: [http://a, http://b]
                genesis: g.json
              algo:
                rpcRate: 9
                stake.exitLag: 321
                stake:
                  snapshots: off
            """);

    assertThat(networks)
        .containsExactly(
            Map.of(
                "--network", List.of("base"),
                "--rpc-rate", List.of("5"),
                "--rpc", List.of("http://a", "http://b"),
                "--genesis", List.of(folder.resolve("g.json").toString())),
            Map.of(
                "--network", List.of("algo"),
                "--rpc-rate", List.of("9"),
                "--stake-exit-lag", List.of("321"),
                "--stake-snapshots", List.of("false")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          stake: {exitLeg: 321} | the nearest is stake-exit-lag
          netwroks: 1 | the nearest is networks
          networks: {a: {port: 1}} | belongs at the top
          rpcToken: 0012 | in quotes
          rpc: | needs a value
          {rpc: "secret", rpc: "secret"} | not YAML near line 1
          """)
  void aMistakeIsNamed(String yaml, String message) {
    assertThatThrownBy(() -> read(yaml))
        .hasMessageContaining(message)
        .hasMessageNotContaining("secret");
  }

  private List<Map<String, List<String>>> read(String yaml) throws IOException {
    Path file = Files.writeString(folder.resolve("chaintally.yaml"), yaml);
    CommandSpec run = new CommandLine(new RunCommand()).getCommandSpec();
    return ConfigFile.read(file, run, null).stream().map(ConfigFileTest::byName).toList();
  }

  private static Map<String, List<String>> byName(Map<OptionSpec, List<String>> values) {
    return values.entrySet().stream()
        .collect(Collectors.toMap(each -> each.getKey().longestName(), Map.Entry::getValue));
  }
}
