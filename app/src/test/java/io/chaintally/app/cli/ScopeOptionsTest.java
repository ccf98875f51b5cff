package io.chaintally.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chaintally.app.StoredNetwork;
import io.chaintally.chains.Scope;
import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.schemas.Failure;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class ScopeOptionsTest {
  private static final String A = "0x" + "ab".repeat(20);
  private static final String B = "0x" + "cd".repeat(20);

  @Test
  void everySpellingOfTheSameTokensIsTheSameScope() {
    Scope scope = scope(null, "--token", "AB".repeat(20), "--token", B + ":0x10," + A + ":7");
    assertThat(scope.tokens()).containsExactly(A, B + ":16");
    assertThat(scope(scope, "--scope", "tokens", "--token", B + ":016", "--token", A + ":erc20"))
        .isEqualTo(scope);
    assertThat(Stream.of(A, A + ":9", B + ":16")).allMatch(scope::keeps);
    assertThat(Stream.of(B + ":17", "0x" + "ef".repeat(20))).noneMatch(scope::keeps);
  }

  @Test
  void aFolderResumesInItsScopeAndRefusesAnother() {
    Scope stored = Scope.ofTokens(List.of(A));
    assertThat(scope(stored)).isEqualTo(stored);
    for (String options : List.of("--scope=full", "--scope=tokens", "--token=" + B)) {
      assertThatThrownBy(() -> scope(stored, options))
          .isInstanceOf(Failure.class)
          .hasMessageContaining("new --data folder");
    }
  }

  @Test
  void internalTransfersAreFixedByTheFirstRun() {
    Scope stored = scope(null, "--internal-transfers");
    assertThat(stored.internalTransfers()).isTrue();
    assertThat(List.of(scope(stored), scope(stored, "--scope=full"))).containsOnly(stored);
    assertThatThrownBy(() -> scope(Scope.FULL, "--internal-transfers"))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("Leave out --internal-transfers");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--scope=some",
        "--token=native",
        "--scope=tokens --internal-transfers",
        "--token=USDC",
        "--scope=full --token=abababababababababababababababababababab"
      })
  void nonsenseIsBadUsage(String options) {
    assertThatThrownBy(() -> scope(null, options.split(" "))).isInstanceOf(Usage.class);
  }

  private static Scope scope(Scope stored, String... arguments) {
    return CommandLine.populateCommand(new EvmOptions(), arguments)
        .scope(
            stored == null
                ? null
                : new StoredNetwork(EvmFormat.NAME, 1, null, stored.toSettings()));
  }
}
