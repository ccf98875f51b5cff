package io.chaintally.prices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PriceFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "day,price~2026-01-03,0.1~2026-01-01,42000.000~2026-01-03,0.10",
        "Date;Open;Price (EUR)~01.01.2026;1;42.000~03.01.2026;1;0,1",
        "asset,currency,day,price~btc,eur,2026-01-01,42000~BTC,USD,2026-01-02,5~BTC,EUR,2026-01-03,.1"
      })
  void readsThePairsDaysAndLeavesGapsOpen(String lines) throws IOException {
    assertThat(read(lines).days()).hasToString("{2026-01-01=42000, 2026-01-03=0.1}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "day,price~2026-01-01,1~2026-01-01 12:00,2|line 3: 2026-01-01 has another price in line 2",
        "day,price~2026-01-01,0|line 2: price is \"0\", but a price is above zero",
        "day,price~2026-01-01,1E-31|30 after it",
        "day,price~2026-01-01,|line 2: price is empty",
        "day,price~0226-01-01,1|expected a day from 2009",
        "day,price (USD)~2026-01-01,1|no column is named price",
        "day,price,asset~2026-01-01,1,BTC~2026-01-02,1,BTC.|line 3: asset is",
        "day,price,currency~2026-01-01,1,USD|has no price of BTC/EUR"
      })
  void refusesWhatIsNoPrice(String lines, String message) {
    assertThatThrownBy(() -> read(lines)).hasMessageContaining(message);
  }

  private PriceSeries read(String lines) throws IOException {
    Path file = Files.writeString(folder.resolve("prices.csv"), lines.replace('~', '\n'));
    return PriceFile.read(file, Pair.parse("BTC/EUR"));
  }
}
