package io.chaintally.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chaintally.app.faucet.FaucetSettings;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class FaucetOptionsTest {
  private static final String KEY =
      "4c0883a69102937d6231471b5dbb6204fe5129617082792ae468d01a3f362318";

  @TempDir Path folder;

  @Test
  void amountsAreExactAndTheKeyIsNeverShown() throws IOException {
    Path file = Files.writeString(folder.resolve("key"), "0x" + KEY + "\r\n");
    FaucetSettings settings =
        settings("--faucet-amount=0.100000000000000001", "--faucet-key-file=" + file);

    assertThat(settings.amount()).hasToString("100000000000000001");
    assertThat(settings.dailyCap()).hasToString("10000000000000000100");
    assertThat(settings.key().address()).isEqualTo("0x2c7536e3605d9c16a7a3d7b1898e529396a65c23");
    assertThat(settings.toString()).doesNotContain(KEY);

    Files.writeString(file, KEY + "0");
    for (Object given : List.of(file, KEY)) {
      assertThatThrownBy(() -> settings("--faucet-amount=1", "--faucet-key-file=" + given))
          .isInstanceOf(Failure.class)
          .hasNoCause()
          .message()
          .doesNotContain(KEY);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--faucet-amount=0",
        "--faucet-amount=1e-19",
        "--faucet-amount=1e99",
        "--faucet-amount=2 --faucet-daily-cap=1",
        "--faucet-amount=1 --faucet-cooldown=0",
        "--faucet-key-file=key"
      })
  void nonsenseIsBadUsage(String options) {
    assertThatThrownBy(
            CommandLine.populateCommand(new FaucetOptions(), options.split(" "))::checkUsage)
        .isInstanceOf(Usage.class);
  }

  private static FaucetSettings settings(String... arguments) {
    return CommandLine.populateCommand(new FaucetOptions(), arguments).settings(null);
  }
}
