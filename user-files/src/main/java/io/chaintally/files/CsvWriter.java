package io.chaintally.files;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.jspecify.annotations.Nullable;

/** Writes CSV whose text stays text: it can steer neither a spreadsheet nor a terminal. */
public record CsvWriter(Appendable out) {
  private static final CSVFormat DIALECT =
      CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get();
  private static final Pattern NUMBER = Pattern.compile("-?[0-9][0-9,]*(\\.[0-9]+)?(E-?[0-9]+)?%?");
  private static final Pattern FORMULA =
      // Where the decimal sign is a comma, a spreadsheet starts a cell after each semicolon.
      Pattern.compile("(?:^|(?<=;))(?=[\\p{Z}\"]*[=+@\\-\\uFF1D\\uFF0B\\uFF20\\uFF0D])");

  public static boolean isNumber(String text) {
    return NUMBER.matcher(text).matches();
  }

  /** Writes one row. Null is an empty cell, and a decimal has no exponent. */
  public void row(@Nullable Object... cells) throws IOException {
    row(Arrays.asList(cells));
  }

  public void row(List<? extends @Nullable Object> cells) throws IOException {
    DIALECT.printRecord(out, Lists.transform(cells, CsvWriter::cell).toArray());
  }

  private static String cell(@Nullable Object value) {
    if (value == null) {
      return "";
    }
    if (value instanceof BigDecimal number) {
      return number.toPlainString();
    }
    String text = Text.harmless(value.toString());
    return isNumber(text) ? text : FORMULA.matcher(text).replaceAll("'");
  }
}
