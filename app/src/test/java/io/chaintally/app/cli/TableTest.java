package io.chaintally.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.csv.CSVFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableTest {
  @Property(seed = "1", tries = 300)
  void noTextSteersATerminal(@ForAll String text, @ForAll Table.Format format) throws IOException {
    assertThat(print(format, text).replace("\n", "")).doesNotContainPattern("[\\p{Cc}\\p{Cf}]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "=1+1|'=1+1",
        "@SUM(A1)|'@SUM(A1)",
        "-2+3|'-2+3",
        "-25|-25",
        "a;=1+1|a;'=1+1",
        "\uFF1D1|'\uFF1D1",
        "a,\"b\"|a,\"b\""
      })
  void aSpreadsheetSeesNoFormula(String text, String cell) throws IOException {
    StringReader csv = new StringReader(print(Table.Format.CSV, text));

    assertThat(CSVFormat.DEFAULT.parse(csv).getRecords().get(1).get(0)).isEqualTo(cell);
  }

  @Test
  void amountsKeepEveryDigit() {
    assertThat(Table.units(new TextNode("1234567000000000000000001"), new IntNode(18)).asText())
        .isEqualTo("1,234,567.000000000000000001");
  }

  private static String print(Table.Format format, String text) throws IOException {
    StringWriter out = new StringWriter();
    new Table(new PrintWriter(out), format)
        .printRows(List.of("name"), List.of(List.<JsonNode>of(new TextNode(text))).iterator());
    return out.toString();
  }
}
