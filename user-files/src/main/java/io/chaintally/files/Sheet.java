package io.chaintally.files;

import com.google.common.base.CharMatcher;
import io.chaintally.files.Spelling.Custom;
import io.chaintally.schemas.Failure;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * A table in a CSV file as people save it: with commas, semicolons, tabs or bars, a title above the
 * header, empty rows, and their own way of writing dates and numbers.
 *
 * <p>Whatever would have to be guessed is a {@link Failure} that names the file and the line. A
 * sheet is for one thread.
 */
public final class Sheet {
  public static final int MAX_BYTES = 128 << 20;
  public static final int MAX_ROWS = 2_000_000;

  private static final CharMatcher PADDING =
      CharMatcher.whitespace()
          .or(CharMatcher.anyOf("\u200b\u200e\u200f\u2060\ufeff"))
          .precomputed();

  /** A comment, or the fence around text that was copied from a document. */
  private static final Pattern REMARK = Pattern.compile("#( .*)?|```\\w*");

  /** The two ways of keeping a spreadsheet from interpreting a cell. */
  private static final Pattern KEPT_AS_TEXT = Pattern.compile("^=\"(.*)\"$|^'([-=+@].*|0x\\w+)$");

  private final String name;
  private final Header header;
  private final List<Column> columns;
  private final List<Row> rows = new ArrayList<>();
  private final Map<Column, Custom> numberCustoms = new HashMap<>();
  private final Map<Column, Custom> dateCustoms = new HashMap<>();

  private Sheet(String name, Header header, List<Column> columns) {
    this.name = name;
    this.header = header;
    this.columns = columns;
  }

  public static Sheet read(Path file, Column... columns) {
    try (InputStream bytes = Files.newInputStream(file)) {
      return read(file.toString(), bytes, columns);
    } catch (NoSuchFileException e) {
      throw new Failure("There is no file " + file, "Check the path", e);
    } catch (IOException e) {
      throw new Failure(
          "%s cannot be read (%s)".formatted(file, e.getMessage()),
          "Check the path and its rights",
          e);
    }
  }

  /**
   * Reads a stream to its end, and leaves it open.
   *
   * @param name what messages call it
   */
  public static Sheet read(String name, InputStream file, Column... columns) throws IOException {
    byte[] bytes = file.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new Failure("%s is larger than %d MiB".formatted(name, MAX_BYTES >> 20), "Split it");
    }
    List<String> top =
        Text.reader(new ByteArrayInputStream(bytes)).lines().limit(Header.MAX_LINE).toList();
    if (top.stream().allMatch(String::isBlank)) {
      throw new Failure(name + " is empty", "Save it again");
    }
    if (top.get(0).indexOf('\0') >= 0) {
      throw new Failure(name + " is not a text file", "Save it as CSV in UTF-8");
    }
    Sheet sheet = new Sheet(name, Header.find(name, top, List.of(columns)), List.of(columns));
    sheet.readRows(Text.reader(new ByteArrayInputStream(bytes)));
    return sheet;
  }

  /** The rows below the header that are not empty. There may be none. */
  public List<Row> rows() {
    return Collections.unmodifiableList(rows);
  }

  public boolean has(Column column) {
    return header.places().containsKey(column);
  }

  /** The headings of the columns that are not read. One may be an optional column, misspelled. */
  public List<String> otherHeadings() {
    return IntStream.range(0, header.headings().size())
        .filter(place -> !header.places().containsValue(place))
        .mapToObj(header.headings()::get)
        .filter(heading -> !heading.isEmpty())
        .toList();
  }

  private void readRows(BufferedReader text) throws IOException {
    for (int i = 0; i < header.line(); i++) {
      text.readLine();
    }
    int line = header.line() + 1;
    try (CSVParser parser = header.format().parse(text)) {
      for (Iterator<CSVRecord> records = parser.iterator(); records.hasNext(); ) {
        add(line, records.next().stream().map(Sheet::cleaned).toList());
        line = header.line() + (int) parser.getCurrentLineNumber() + 1;
      }
    } catch (UncheckedIOException e) {
      throw failure(
          name,
          line,
          "a cell starts with a quote and does not end with one",
          "Close the quote, and double each quote inside the cell");
    }
  }

  private void add(int line, List<String> cells) {
    long filled = cells.stream().filter(cell -> !cell.isEmpty()).count();
    if (filled == 0 || (filled == 1 && REMARK.matcher(cells.get(0)).matches())) {
      return;
    }
    // An unquoted 1,5 would be read as 1, and would move the cells after it.
    List<String> headings = header.headings();
    int last = cells.size() - 1;
    if (last >= headings.size() || isBeyondTheNames(cells)) {
      throw failure(
          name,
          line,
          "there are more cells than line %d has names".formatted(header.line()),
          "Put quotes around a cell that has the separator in it, or name the column");
    }
    if (rows.size() == MAX_ROWS) {
      throw new Failure("%s has more than %d rows".formatted(name, MAX_ROWS), "Split it");
    }
    String[] wanted = new String[columns.size()];
    for (int i = 0; i < wanted.length; i++) {
      Integer place = header.places().get(columns.get(i));
      wanted[i] = place == null || place > last ? "" : cells.get(place);
    }
    rows.add(new Row(line, wanted));
  }

  private boolean isBeyondTheNames(List<String> cells) {
    for (int i = header.headings().size() - 1; header.headings().get(i).isEmpty(); i--) {
      if (i < cells.size() && !cells.get(i).isEmpty()) {
        return true;
      }
    }
    return false;
  }

  static String cleaned(String cell) {
    String text = PADDING.trimFrom(cell);
    if (text.startsWith("=") || text.startsWith("'")) {
      text = KEPT_AS_TEXT.matcher(text).replaceFirst("$1$2");
    }
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  static Failure failure(String file, int line, String cause, String remedy) {
    return new Failure("%s, line %d: %s".formatted(file, line, cause), remedy);
  }

  private Custom customOf(Column column, Function<String, Spelling<?>> reader) {
    return rows.stream()
        .map(row -> reader.apply(row.plain(column)).custom())
        .reduce(Custom.UNKNOWN, Custom::and);
  }

  /** One row. Reading an empty cell is a failure, so ask {@link #has} about an optional one. */
  public final class Row {
    private final int line;
    private final String[] cells;

    private Row(int line, String[] cells) {
      this.line = line;
      this.cells = cells;
    }

    /** The line of the file that it starts in, counted from 1. */
    public int line() {
      return line;
    }

    /** Whether the file has the column, and this row has something in it. */
    public boolean has(Column column) {
      return !cell(column).isEmpty();
    }

    /** The cell without the spaces around it. */
    public String text(Column column) {
      String text = cell(column);
      if (text.isEmpty()) {
        throw failure(column.name() + " is empty", "Fill it in, or remove the row");
      }
      if (text.indexOf('\ufffd') >= 0) {
        throw refusal(column, "which is not UTF-8. Save the file as CSV in UTF-8");
      }
      return text;
    }

    /**
     * The cell as a parser reads it, such as a chain's address format.
     *
     * @param parser throws {@link IllegalArgumentException} to say what it expects
     */
    public <T> T parsed(Column column, Function<String, T> parser) {
      String text = text(column);
      try {
        return parser.apply(text);
      } catch (IllegalArgumentException e) {
        throw refusal(column, "but %s. Correct it, or remove the row".formatted(e.getMessage()));
      }
    }

    /** An exact number. The other cells of the column say whether 1,234 is a thousand or one. */
    public BigDecimal decimal(Column column) {
      text(column);
      Spelling<BigDecimal> spelling = Decimals.read(plain(column));
      BigDecimal value = spelling.certain();
      if (spelling.isAmbiguous()) {
        Custom custom =
            numberCustoms.computeIfAbsent(column, any -> customOf(column, Decimals::read));
        // Where the decimal sign is a comma, spreadsheets do not separate cells with one.
        boolean isPlain =
            custom == Custom.UNKNOWN && header.separator() == ',' && cell(column).contains(".");
        value = spelling.under(isPlain ? Custom.FIRST : custom);
        if (value == null) {
          throw refusal(
              column,
              "which may mean %s or %s. Write it without thousands marks, or with a fourth decimal"
                  .formatted(spelling.first(), spelling.second()));
        }
      }
      if (value == null) {
        throw refusal(column, Decimals.complaint(plain(column)));
      }
      return value;
    }

    /** A time, in UTC unless it has an offset. A bare date is the start of that day. */
    public Instant time(Column column) {
      return dateTime(column).toInstant();
    }

    /** A UTC day. The other cells of the column say whether 01/02/2026 is in January. */
    public LocalDate day(Column column) {
      OffsetDateTime written = dateTime(column);
      OffsetDateTime utc = written.withOffsetSameInstant(ZoneOffset.UTC);
      if (!utc.toLocalDate().equals(written.toLocalDate())
          && !utc.toLocalTime().equals(LocalTime.MIDNIGHT)) {
        throw refusal(
            column, "which is %s in UTC. Write only the UTC day".formatted(utc.toLocalDate()));
      }
      return utc.toLocalDate();
    }

    /** A failure that names the file and this line. */
    public Failure failure(String cause, String remedy) {
      return Sheet.failure(name, line, cause, remedy);
    }

    private OffsetDateTime dateTime(Column column) {
      text(column);
      Spelling<OffsetDateTime> spelling = Dates.read(plain(column));
      OffsetDateTime value =
          spelling.isAmbiguous()
              ? spelling.under(
                  dateCustoms.computeIfAbsent(column, any -> customOf(column, Dates::read)))
              : spelling.certain();
      if (value == null) {
        throw refusal(
            column,
            spelling.isAmbiguous()
                ? "which may have the day or the month first. Write it like 2026-01-31"
                : Dates.complaint(plain(column)));
      }
      return value;
    }

    private String cell(Column column) {
      return cells[columns.indexOf(column)];
    }

    /** With ordinary digits and spaces in place of wide digits and no-break spaces. */
    private String plain(Column column) {
      String text = cell(column);
      // The same normal form would turn 10 to the power of 2, or a fraction, into other digits.
      return text.chars().anyMatch(each -> Character.getType(each) == Character.OTHER_NUMBER)
          ? text
          : Normalizer.normalize(text, Normalizer.Form.NFKC);
    }

    private Failure refusal(Column column, String complaint) {
      return new Failure(
          "%s, line %d: %s is \"%s\", %s."
              .formatted(name, line, column.name(), Text.shortened(cell(column)), complaint));
    }
  }
}
