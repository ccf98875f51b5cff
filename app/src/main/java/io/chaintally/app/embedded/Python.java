package io.chaintally.app.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chaintally.schemas.Failure;
import java.io.IOException;

/**
 * The Python that would run the embedded ClickHouse.
 *
 * @param hasPip which fetches ClickHouse at the first start
 */
public record Python(String version, boolean hasPip) {
  private static final String PROGRAM =
      """
      import importlib.util, platform, sys
      if sys.version_info < (3, 9): sys.exit("it is " + platform.python_version())
      print(platform.python_version(), importlib.util.find_spec("pip") is not None)
      """;

  /** Throws a {@link Failure} if there is none that is new enough. */
  public static Python find() throws IOException, InterruptedException {
    Process process = Chdb.python(new ProcessBuilder(), "-B", "-c", PROGRAM);
    String output = Chdb.lastLine(new String(process.getInputStream().readAllBytes(), UTF_8));
    if (process.waitFor() != 0 || !output.matches("\\S+ (True|False)")) {
      throw new Failure(
          "%s cannot run the embedded ClickHouse (%s)".formatted(Chdb.PYTHON, output),
          "Install Python 3.9 or newer with pip, or name it in CHAINTALLY_PYTHON");
    }
    return new Python(output.substring(0, output.indexOf(' ')), output.endsWith("True"));
  }
}
