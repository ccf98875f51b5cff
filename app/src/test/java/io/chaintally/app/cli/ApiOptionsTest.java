package io.chaintally.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chaintally.api.Feature;
import io.chaintally.api.server.Access;
import io.chaintally.api.server.ApiSettings;
import io.chaintally.api.server.Limits;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

class ApiOptionsTest {
  @TempDir Path folder;

  @Test
  void theDefaultsAreFitForThePublic() throws Exception {
    assertThat(settings("port: 1", Map.of()).access())
        .isEqualTo(
            Access.of(
                new Limits(
                    new Limits.PerClient(50, 25),
                    16,
                    Duration.ofSeconds(6),
                    4,
                    Duration.ofMinutes(30),
                    2000)));
  }

  @Test
  void theFileAndVariablesSetThem() throws Exception {
    ApiSettings settings =
        settings(
            """
            disable: [pages, etherscan]
            noThrottle: true
            corsOrigin: ["https://a.example", "http://localhost:3000"]
            cacheSeconds: 2
            max: {queries: 3, exports: 5, listeners: 7}
            requestTimeout: 9
            exportTimeout: 11
            """,
            Map.of("--trusted-proxy", "10.0.0.0/8,::1"));

    assertThat(settings.disabled()).containsOnly(Feature.PAGES, Feature.ETHERSCAN);
    assertThat(settings.access())
        .isEqualTo(
            new Access(
                new Limits(null, 3, Duration.ofSeconds(9), 5, Duration.ofSeconds(11), 7),
                List.of("10.0.0.0/8", "::1"),
                List.of("https://a.example", "http://localhost:3000"),
                Duration.ofSeconds(2)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "client-rate: 0",
        "request-timeout: 61",
        "trusted-proxy: proxy.example",
        "cors-origin: https://a.example/",
        "disable: core",
        "disable: page"
      })
  void aBadValueIsNamed(String line) {
    assertThatThrownBy(() -> settings(line, Map.of()))
        .isInstanceOf(Usage.class)
        .hasMessageContaining("--" + line.substring(0, line.indexOf(':')));
  }

  private ApiSettings settings(String yaml, Map<String, String> variables) throws Exception {
    Path file = Files.writeString(folder.resolve("chaintally.yaml"), yaml);
    CommandLine run =
        Main.configure(
            new CommandLine(new RunCommand()),
            option -> variables.get(((OptionSpec) option).longestName()));
    run.parseArgs();
    ApiOptions api =
        ConfigFile.expand(file, run.getCommandSpec(), null, ServeCommand.class).get(0).api;
    api.checkUsage();
    return api.settings();
  }
}
