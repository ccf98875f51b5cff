package io.chaintally.ingest.evm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GenesisTest {
  private static final String ADDRESS = "ab".repeat(20);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"alloc\": {\"0x%s\": {\"balance\": \"0x3635C9ADC5DEA00000\"}}}",
        "\uFEFF{\r\n\"alloc\": {\"%S\": {\"balance\": \"1000000000000000000000\"}}}",
        "{\"accounts\": {\"%s\": {\"balance\": 1000000000000000000000}}}"
      })
  void readsTheSpellingsThatClientsUse(String json) throws IOException {
    assertThat(read(json).allocation()).isEqualTo(Map.of("0x" + ADDRESS, BigInteger.TEN.pow(21)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"alloc": {"%s": {"balance": 1e21}}} | whole wei
          {"alloc": {"%s": {"balance": "-1"}}} | whole wei
          {"alloc": {"%s": {}, "0x%<s": {}}} | listed twice
          {"alloc": {"0x12": {}}} | 40 hex digits
          {"config": {}} | no "alloc"
          alloc: | not JSON at line 1
          """)
  void namesWhatIsWrong(String json, String message) {
    assertThatThrownBy(() -> read(json)).isInstanceOf(Failure.class).hasMessageContaining(message);
  }

  private Genesis read(String json) throws IOException {
    return Genesis.read(Files.writeString(folder.resolve("genesis.json"), json.formatted(ADDRESS)));
  }
}
