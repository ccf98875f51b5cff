package io.chaintally.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chaintally.schemas.Failure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import picocli.CommandLine.Option;

/** Asks before a command destroys data. */
final class Consent {
  @Option(
      names = {"--yes", "-y"},
      description = "Do not ask.")
  private boolean given;

  void require(String consequence) throws IOException {
    if (given) {
      return;
    }
    System.err.print(consequence + ". Type yes to go on: ");
    String answer = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
    if (answer == null) {
      System.err.println();
    }
    if (answer == null || !answer.strip().matches("(?i)y|yes")) {
      throw new Failure("Nothing was changed", "Answer yes, or pass --yes");
    }
  }
}
