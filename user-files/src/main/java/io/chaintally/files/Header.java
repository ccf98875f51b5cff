package io.chaintally.files;

import static java.util.stream.Collectors.joining;

import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;

/**
 * The line of a file that names the columns.
 *
 * @param line counted from 1
 * @param places where each column that it names is
 */
record Header(int line, char separator, List<String> headings, Map<Column, Integer> places) {
  /** The header is looked for in this many lines. */
  static final int MAX_LINE = 100;

  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
  private static final Pattern NOT_IN_A_NAME = Pattern.compile("\\(utc\\)|[^\\p{L}\\p{N}]");

  /** Such as an address, a date or a number, and no word of a title. */
  private static final Pattern VALUE = Pattern.compile("\\S*\\d\\S*( \\d\\S*)?");

  /** Takes the first of the lines that name the most columns, under any separator. */
  static Header find(String file, List<String> lines, List<Column> columns) {
    Header best = new Header(0, ',', List.of(), Map.of());
    for (int i = 0; i < lines.size(); i++) {
      for (char separator : SEPARATORS) {
        Header header = of(i + 1, separator, cells(lines.get(i), separator), columns);
        if (header.score() > best.score()) {
          best = header;
        }
      }
    }
    best.check(file, lines, columns);
    return best;
  }

  CSVFormat format() {
    return format(separator);
  }

  private static CSVFormat format(char separator) {
    return CSVFormat.DEFAULT
        .builder()
        .setDelimiter(separator)
        .setIgnoreEmptyLines(false)
        .setIgnoreSurroundingSpaces(true)
        .get();
  }

  private static Header of(int line, char separator, List<String> headings, List<Column> columns) {
    List<String> keys = headings.stream().map(Header::key).toList();
    Map<Column, Integer> places = new HashMap<>();
    for (Column column : columns) {
      column.names().stream()
          .map(name -> keys.indexOf(key(name)))
          .filter(place -> place >= 0)
          .findFirst()
          .ifPresent(place -> places.put(column, place));
    }
    return new Header(line, separator, headings, places);
  }

  /** A required column outweighs all optional ones. Of equals, the better divided line wins. */
  private long score() {
    long named = places.keySet().stream().mapToLong(each -> each.isRequired() ? 1000 : 1).sum();
    return named == 0 ? 0 : 2 * named + (headings.size() > 1 ? 1 : 0);
  }

  private void check(String file, List<String> lines, List<Column> columns) {
    List<Column> required = columns.stream().filter(Column::isRequired).toList();
    if (places.isEmpty()) {
      throw new Failure(
          "%s has no line that names its columns".formatted(file),
          "Start it with a line such as "
              + columns.stream().map(Column::name).collect(joining(",")));
    }
    for (Column column : columns) {
      Integer place = places.get(column);
      if (place == null && column.isRequired()) {
        throw Sheet.failure(
            file,
            line,
            "no column is named " + String.join(" or ", column.names()),
            "Add it, or rename the column that is meant");
      }
      if (place != null
          && headings.stream().filter(each -> key(each).equals(key(headings.get(place)))).count()
              > 1) {
        throw Sheet.failure(
            file, line, "two columns are named " + headings.get(place), "Rename or remove one");
      }
    }
    // Sorting a sheet moves its header down, and the rows above it are not a title.
    for (int i = 0; i < line - 1; i++) {
      List<String> cells = cells(lines.get(i), separator);
      if (cells.size() == headings.size()
          && !required.isEmpty()
          && required.stream()
              .map(column -> cells.get(places.getOrDefault(column, 0)))
              .allMatch(cell -> VALUE.matcher(cell).matches())) {
        throw Sheet.failure(
            file,
            i + 1,
            "this looks like a row, but the columns are named below it, in line " + line,
            "Move that line to the top");
      }
    }
  }

  private static List<String> cells(String line, char separator) {
    try (CSVParser parser = CSVParser.parse(line, format(separator))) {
      return parser.stream().flatMap(row -> row.stream().map(Sheet::cleaned)).toList();
    } catch (IOException | UncheckedIOException e) {
      // A title may have a stray quote, and so may any line under the wrong separator.
      return List.of();
    }
  }

  private static String key(String heading) {
    return NOT_IN_A_NAME
        .matcher(Normalizer.normalize(heading, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT))
        .replaceAll("");
  }
}
