package io.chaintally.app.cli;

import com.google.common.base.Joiner;
import io.chaintally.api.export.ExportFormat;
import io.chaintally.api.export.ExportRequest;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code holders} that ask for a whole list. Each of them implies the first. */
final class ExportOptions {
  @Option(
      names = "--all",
      description =
          "The whole list, as csv or jsonl, by default at the newest final block. The options"
              + " below imply it.")
  private boolean all;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write it here, once it is whole.")
  private @Nullable Path output;

  @Option(
      names = "--exclude",
      paramLabel = "ADDRESS",
      split = ",",
      description = "Leave this holder out. Repeats.")
  private List<String> excluded = new ArrayList<>();

  @Option(
      names = "--exclude-file",
      paramLabel = "FILE",
      description = "Leave out the addresses in this text or CSV file.")
  private @Nullable Path excludedFile;

  @Option(
      names = "--min",
      paramLabel = "AMOUNT",
      description = "Leave out smaller balances. In base units, such as 2500000 or 2.5e18.")
  private @Nullable String min;

  @Option(
      names = "--allow",
      paramLabel = "RISK",
      split = ",",
      description = "unfinal: a block that may be replaced. incomplete: a token of such coverage.")
  private List<ExportRequest.Risk> allowed = new ArrayList<>();

  boolean isWanted() {
    return all
        || output != null
        || excludedFile != null
        || min != null
        || !excluded.isEmpty()
        || !allowed.isEmpty();
  }

  /** Null for standard output. */
  @Nullable Path output() {
    if (output != null) {
      // The finished file takes the place of what is there.
      Usage.check(
          !Files.exists(output) || Files.isRegularFile(output),
          "--output must name a plain file. Leave it out for standard output");
      Usage.check(
          Files.isDirectory(output.toAbsolutePath().resolveSibling(".")),
          "The folder of --output does not exist");
    }
    return output;
  }

  /** Unless one was chosen, the file's name tells. */
  ExportFormat format(Table.Format chosen) {
    boolean lines =
        chosen == Table.Format.TABLE
            ? String.valueOf(output).matches("(?i).*\\.(jsonl?|ndjson)")
            : chosen != Table.Format.CSV;
    return lines ? ExportFormat.JSONL : ExportFormat.CSV;
  }

  Map<String, @Nullable Object> parameters() {
    Map<String, @Nullable Object> parameters = new HashMap<>();
    parameters.put("exclude", String.join(",", excluded));
    parameters.put("min", min);
    parameters.put("allow", Joiner.on(',').join(allowed));
    return parameters;
  }

  byte @Nullable [] exclusions() {
    try {
      return excludedFile == null ? null : Files.readAllBytes(excludedFile);
    } catch (IOException e) {
      throw new Failure(excludedFile + " cannot be read", "Check --exclude-file", e);
    }
  }
}
