package io.chaintally.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chaintally.schemas.Failure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.text.NumberFormat;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SheetTest {
  private static final Column DAY = Column.required("day", "date");
  private static final Column PRICE = Column.required("price");
  private static final Column NOTE = Column.optional("note");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "day,price\n2024-01-02,1234.5\n2024-01-13,0.25",
        "PRICE , Date (UTC),x\r\n\"1,234.5\", 1/2/2024,\r\n,,\r\n  \r\n2.5E-01,1/13/2024,y\r\n\r\n",
        "sep=;\r\"Ann's prices;\rDate;2024-03-01\r\rDate;Price;\r02.01.2024;1.234,5;\r13.1.2024;0,25;",
        "note\tday\tprice\n\t02/01/2024\t1\u00a0234,5\n\"a\nb\"\t13/01/2024\t,25\n",
        "```csv\n,day,price\n0,2 Jan 2024,1'234.5\n# by hand\n1,\"January 13, 2024\",=\"0.25\"\n```",
        "day|price\n1704153600|１２３４.５\n2024-01-12 19:00:00-05:00|+0.25"
      })
  void readsFilesAsPeopleSaveThem(String text) throws IOException {
    for (byte[] bytes :
        List.of(
            text.getBytes(UTF_8),
            ("\uFEFF" + text).getBytes(UTF_8),
            ("\uFEFF" + text).getBytes(UTF_16LE),
            text.getBytes(UTF_16))) {
      assertThat(prices(bytes)).containsExactly("2024-01-02 1234.5", "2024-01-13 0.25");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "day,price~01/02/2024,1|line 2: day is \"01/02/2024\", which may have the day or the month",
        "day,price~13/02/2024,1~02/13/2024,1~01/02/2024,1|line 4: day is \"01/02/2024\", which may",
        "day;price~2024-01-02;1.234|line 2: price is \"1.234\", which may mean 1.234 or 1234",
        "day,price~2024-01-02,\"1,234\"|which may mean 1234 or 1.234",
        "day,price~~2024-01-02,1,5|line 3: there are more cells",
        "day,price,~2024-01-02,1,5|line 2: there are more cells",
        "day,price,note~2024-01-02,1,\"a~b\"~2024-01-03,,|line 4: price is empty",
        "day,price~2024-01-02,1~\"2024-01-03,1~2024-01-04,1|line 3: a cell starts with a quote",
        "day,price~45293,1|a spreadsheet's number for a date",
        "day,price~2024-02-30,1|not a date",
        "day,price~1/2/24,1|not a date",
        "day,price~Total,1|line 2: day is \"Total\"",
        "day,price~2024-01-02T00:00+01:00,1|which is 2024-01-01 in UTC",
        "day,price~2024-01-02,1.23E+21|may have rounded",
        "day,price~2024-01-02,1E-999999999|not a number",
        "day,price~2024-01-02,10²|not a number",
        "day,price~2024-01-02,5 EUR|not a number",
        "day,price~2024-01-02,NaN|not a number",
        "day,close~2024-01-02,1|line 1: no column is named price",
        "day,price,Price~2024-01-02,1,2|two columns are named price",
        "2024-01-02,1~day,price~2024-01-03,1|line 1: this looks like a row",
        "2024-01-02,1|has no line that names its columns",
        "~|is empty"
      })
  void refusesWhatItWouldHaveToGuess(String lines, String message) {
    assertThatThrownBy(() -> prices(lines.replace('~', '\n').getBytes(UTF_8)))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-01-13T15:04:00Z",
        "2024-01-13 15:04",
        "2024/1/13 15:04:00.000 UTC",
        "2024-01-13T20:34:00+0530",
        "1/13/2024 3:04 pm",
        "13-Jan-2024 16:04 GMT+01:00",
        "1705158240000"
      })
  void readsTimes(String time) throws IOException {
    Sheet sheet = read(("day,price\n" + time + ",1").getBytes(UTF_8));

    assertThat(sheet.rows().get(0).time(DAY)).isEqualTo(Instant.parse("2024-01-13T15:04:00Z"));
  }

  @Test
  void anotherEncodingMattersOnlyInTheCellsThatAreRead() throws IOException {
    Sheet sheet = read("day,price,note,Büro\n2024-01-02,1.234,Müller,ü".getBytes(ISO_8859_1));

    assertThat(sheet.rows().get(0).decimal(PRICE)).isEqualTo("1.234");
    assertThat(sheet.otherHeadings()).hasSize(1);
    assertThatThrownBy(() -> sheet.rows().get(0).text(NOTE)).hasMessageContaining("not UTF-8");
  }

  @Test
  void readsBackWhatWasWrittenAsText() throws IOException {
    StringBuilder file = new StringBuilder();
    CsvWriter csv = new CsvWriter(file);
    csv.row("day", "price", "note");
    csv.row(null, new BigDecimal("-1E-8"), "=SUM(1,2)");

    assertThat(file).hasToString("day,price,note\n\"\",-0.00000001,\"'=SUM(1,2)\"\n");
    assertThat(read(file.toString().getBytes(UTF_8)).rows().get(0).text(NOTE))
        .isEqualTo("=SUM(1,2)");
  }

  @Property(seed = "1", tries = 400)
  void aNumberInAnyLocaleIsReadExactlyOrRefusedAsAmbiguous(
      @ForAll @Size(min = 1, max = 3)
          List<@LongRange(min = -99_999_999, max = 99_999_999) Long> digits,
      @ForAll @IntRange(max = 5) int scale,
      @ForAll @IntRange(max = 4) int locale)
      throws IOException {
    NumberFormat format =
        NumberFormat.getInstance(
            Locale.forLanguageTag(List.of("en", "de", "fr", "de-CH", "sv").get(locale)));
    format.setMaximumFractionDigits(scale);
    StringBuilder file = new StringBuilder("day;price\n");
    digits.forEach(
        each -> file.append(";" + format.format(BigDecimal.valueOf(each, scale)) + "\n"));

    List<Sheet.Row> rows = read(file.toString().getBytes(UTF_8)).rows();

    assertThat(rows).hasSameSizeAs(digits);
    for (int i = 0; i < rows.size(); i++) {
      try {
        assertThat(rows.get(i).decimal(PRICE))
            .isEqualByComparingTo(BigDecimal.valueOf(digits.get(i), scale));
      } catch (Failure e) {
        assertThat(e).hasMessageContaining("may mean");
      }
    }
  }

  private static List<String> prices(byte[] file) throws IOException {
    return read(file).rows().stream().map(row -> row.day(DAY) + " " + row.decimal(PRICE)).toList();
  }

  private static Sheet read(byte[] file) throws IOException {
    return Sheet.read("prices.csv", new ByteArrayInputStream(file), DAY, PRICE, NOTE);
  }
}
