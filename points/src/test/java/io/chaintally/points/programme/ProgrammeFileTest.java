package io.chaintally.points.programme;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgrammeFileTest {
  private static final String WETH = "0x4200000000000000000000000000000000000006";
  private static final String POOL = "0x0000000000000000000000000000000000000010";
  private static final String USER = "0x00000000000000000000000000000000000000ab";
  private static final String SMALLEST =
      """
      name: season-1
      start: 2026-01-01T00:00:00Z
      end: 2026-04-01T00:00:00Z
      assets:
        - network: base
          token: "%s"
          price: 1
          multiplier: 2
      """
          .formatted(WETH);

  @TempDir Path folder;

  @Test
  void unquotedValuesAreReadAsTheyAreWritten() throws IOException {
    Programme programme =
        read(
            """
            name: 2026
            Start: 1 Jan 2026
            end: 2026-04-01 02:00:00 +02:00
            every: 12 hours
            assets:
              - &usual {network: base, token: $POOL, price: 0.1000000000000000055511151231257827}
              - {<<: *usual, token: native, multiplier: 010, stale_after: 1d, positions: held.csv}
            referrals: {level1: 12.5%}
            exclude: 0x00000000000000000000000000000000000000AB
            """);

    assertThat(programme.name()).isEqualTo("2026");
    assertThat(programme.span()).isEqualTo(new Span(1767225600, 1775001600));
    assertThat(programme.lastBoundary(1767225600 + 86_399)).isEqualTo(1767225600 + 43_200);
    assertThat(programme.assets().get(0).token().id()).isEqualTo(POOL);
    assertThat(programme.assets().get(1).price())
        .hasToString("0.1000000000000000055511151231257827");
    assertThat(programme.assets().get(1).multipliers().at(1767225600)).isEqualByComparingTo("10");
    assertThat(programme.referralRates().get(0)).isEqualByComparingTo("0.125");
    assertThat(programme.exclusions()).containsOnlyKeys(USER);
  }

  @Test
  void aFileFromWindowsReadsTheSame() throws IOException {
    Path file =
        Files.write(
            folder.resolve("windows.yaml"), SMALLEST.replace("\n", "\r\n").getBytes(UTF_16));

    assertThat(ProgrammeFile.read(file, Map.of("base", new EvmFormat())).assets().toString())
        .isEqualTo(read(SMALLEST).assets().toString());
  }

  @Test
  void aDatedMultiplierEndsAndZeroStaysZero() throws IOException {
    Steps steps =
        read(SMALLEST
                + """
                    schedule:
                      - {from: 2026-03-01, multiplier: 0}
                      - {from: 2026-01-10, to: 2026-01-20, multiplier: 5}
                      - {from: 2026-03-10, multiplier: 3}
                """)
            .assets()
            .get(0)
            .multipliers();

    assertThat(Stream.of("01-09", "01-10", "01-19", "01-20", "03-01", "03-09", "03-31", "04-01"))
        .map(
            day ->
                steps.at(Instant.parse("2026-" + day + "T00:00:00Z").getEpochSecond()).intValue())
        .containsExactly(2, 5, 5, 2, 0, 0, 3, 0);
  }

  @Test
  void listsComeFromFilesToo() throws IOException {
    Files.writeString(
        folder.resolve("links.csv"),
        "Links\n\nAddress;Account;Date\n%s;%s;02.01.2026\n".formatted(USER, WETH));

    assertThat(read(SMALLEST + "links: links.csv").links())
        .containsExactly(Map.entry(USER, new Programme.Linked(WETH, 1767312000)));

    Files.writeString(
        folder.resolve("links.csv"),
        "address,account,form\n%s,%s,2026-01-02\n".formatted(USER, WETH));
    assertThatThrownBy(() -> read(SMALLEST + "links: links.csv"))
        .hasMessageContaining("has a column form, and none named from");
  }

  /** Each is added to the smallest programme, whose last line is the 8th. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          `    multipler: 3`                                       | line 9: the key multipler is not known here, and the nearest is multiplier
          `    exclude: [$USER]`                                   | line 9: the key exclude is not known here
          `    price: 2`                                           | line 9: price is given twice
          `\\tdecimals: 6`                                         | line 9: this is not YAML
          `    decimals: 6.5`                                      | line 9: decimals is "6.5", but it must be a whole number
          `    to: 2025-01-01`                                     | line 5: this asset lies outside
          `    from: 01/02/2026`                                   | line 9: from is "01/02/2026", but a time is written like
          `    from: 20260201`                                     | line 9: from is "20260201"
          `    from: 2026-02-30`                                   | line 9: from is "2026-02-30"
          `    pool: $POOL`                                        | line 9: pool counts only with underlying
          `    contract: $POOL`                                    | line 9: contract counts only with receipt
          `    receipt: $POOL`                                     | line 5: this asset has no contract
          `    schedule: [{to: 2026-02-02, multiplier: 1}, {from: 2026-02-01, multiplier: 3}]` | line 9: this row overlaps another
          `  - {network: bsae, token: native, price: 1}`           | line 9: network is "bsae", but the indexed networks are [base]
          `  - {network: base, token: 0x42, price: 1}`             | line 9: token is "0x42"
          `  - {network: base, token: native}`                     | line 9: this asset has no price
          `  - {network: base, token: native, price: "1,5"}`       | line 9: price is "1,5", but a number is written like
          `  - {network: base, token: native, price: -1}`          | it must be at least 0
          `  - {network: base, token: native, price: ETH}`         | a stored series such as ETH/USD
          `  - {network: base, token: $WETH, price: 1, from: 2026-02-01}` | line 9: this would count the tokens of base:$WETH a second time
          `  - {network: base, token: $WETH, underlying: native, price: 1}` | a second time
          `  - {network: base, token: native, contract: $POOL, receipt: $WETH, price: 1}` | a second time
          `  - {network: base, token: native, contract: $POOL, price: 1, withdrawals: [], deposits: {event: "In(address a)", account: a, amount: b}}` | it has no argument b, only [a]
          `boosts: [{network: base, token: $POOL, multiplier: 1.1}]` | the programme has no boostCap
          `referrals: {level1: 25}`                                | line 9: level1 is more than 100%
          `exclude: [0x12]`                                        | line 9: an excluded address is "0x12"
          `exclude: gone.csv`                                      | gone.csv cannot be read
          `corrections: [{address: $USER, points: 5}]`             | line 9: this correction has no reason
          `links: [{address: $USER, account: $POOL}, {address: $USER, account: $WETH}]` | is linked twice
          `links: [{address: $USER, account: $POOL}, {address: $POOL, account: $WETH}]` | would itself be linked
          """)
  void aMistakeIsNamedWithItsLine(String addition, String message) {
    assertThatThrownBy(() -> read(SMALLEST + addition.replace("\\t", "\t")))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(filled(message));
  }

  @Test
  void bothSidesOfAPoolMayEarnAndThePoolDoesNot() throws IOException {
    Programme programme =
        read(
            SMALLEST
                + """
                  - {network: base, token: $POOL, underlying: $WETH, price: 1, from: 2026-01-02}
                  - {network: base, token: $POOL, underlying: native, price: 1, from: 2026-01-03}
                """);

    assertThat(programme.exclusions()).containsExactly(Map.entry(POOL, 1767312000L));
  }

  private Programme read(String yaml) throws IOException {
    return ProgrammeFile.read(
        Files.writeString(folder.resolve("points.yaml"), filled(yaml)),
        Map.of("base", new EvmFormat()));
  }

  private static String filled(String text) {
    return text.replace("$WETH", WETH).replace("$POOL", POOL).replace("$USER", USER);
  }
}
