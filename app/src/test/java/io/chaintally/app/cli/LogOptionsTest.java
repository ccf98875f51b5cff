package io.chaintally.app.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.chaintally.app.testing.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

class LogOptionsTest {
  private static final String HOSTILE = "a \"token\"\nnamed \u001b[31m";

  @TempDir Path folder;

  /** Logging is set up for a whole process, so this one has its own. */
  static final class Logging {
    @Mixin final LogOptions options = new LogOptions();

    @Option(names = "--data")
    @Nullable Path data;

    public static void main(String[] arguments) {
      Logging logging = new Logging();
      Main.configure(new CommandLine(logging), option -> null).parseArgs(arguments);
      logging.options.apply(null);
      logging.options.apply(logging.data);
      MDC.setContextMap(Map.of("network", "sim", "stage", "sink"));
      LoggerFactory.getLogger("io.chaintally.Own").debug("detail");
      LoggerFactory.getLogger("io.chaintally.Own").info(HOSTILE);
      LoggerFactory.getLogger("library").info("chatter");
      LoggerFactory.getLogger("library").warn("trouble", new IllegalStateException(HOSTILE));
    }
  }

  @Test
  void jsonIsOneObjectALineWithLibrariesWarnings() throws Exception {
    List<JsonNode> lines = new ArrayList<>();
    for (String line : terminal("--log-format=json").lines().toList()) {
      lines.add(new ObjectMapper().readTree(line));
    }

    assertThat(lines).map(line -> line.get("message").asText()).containsExactly(HOSTILE, "trouble");
    JsonNode warning = lines.get(1);
    assertThat(warning.fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder(
            "time", "level", "logger", "message", "network", "stage", "stackTrace");
    assertThat(Instant.parse(warning.get("time").asText())).isAfter(Instant.EPOCH);
    assertThat(List.of("level", "logger", "network", "stage"))
        .map(key -> warning.get(key).asText())
        .containsExactly("WARN", "library", "sim", "sink");
    assertThat(warning.get("stackTrace").asText()).contains("IllegalStateException", "\tat ");
  }

  @Test
  void withoutAFolderTheTerminalGetsStackTraces() throws Exception {
    assertThat(terminal("--log-level=warn"))
        .containsOnlyOnce("IllegalStateException")
        .contains("WARN  library trouble", "\tat ")
        .doesNotContain("Own", "chatter", "\u001b");
  }

  @Test
  void withAFolderLibrariesGoOnlyToTheFile() throws Exception {
    String terminal = terminal("--log-level=debug", "--data=" + folder);

    assertThat(terminal.lines().map(line -> line.substring(9)).collect(joining("|")))
        .isEqualTo("detail|a \"token\" named  [31m");
    assertThat(Files.readString(folder.resolve("chaintally.log")))
        .contains("detail", "trouble", "IllegalStateException")
        .doesNotContain("chatter");
  }

  private String terminal(String... options) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp"));
    command.addAll(List.of(System.getProperty("java.class.path"), Logging.class.getName()));
    command.addAll(List.of(options));
    try (Program program = new Program(folder, Map.of(), command)) {
      program.awaitSuccess();
      return program.errors();
    }
  }
}
