package io.chaintally.app.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.chaintally.files.CsvWriter;
import io.chaintally.files.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Prints answers. Text from the chain can steer neither a terminal nor a spreadsheet. */
record Table(PrintWriter out, Format format) {
  enum Format {
    TABLE,
    CSV,
    JSON,
    JSONL
  }

  private static final String UNKNOWN = "-";
  private static final ObjectWriter JSON_WRITER =
      new ObjectMapper()
          .writerWithDefaultPrettyPrinter()
          .with(JsonWriteFeature.ESCAPE_NON_ASCII)
          .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET);

  /** An amount in whole tokens, with every digit. In base units if the decimals are not known. */
  static JsonNode units(JsonNode amount, JsonNode decimals) {
    if (amount.isNull()) {
      return amount;
    }
    BigDecimal whole = new BigDecimal(new BigInteger(amount.asText()), decimals.asInt(0));
    return new TextNode(String.format(Locale.ROOT, "%,." + whole.scale() + "f", whole));
  }

  static JsonNode percent(JsonNode share) {
    return share.isNull()
        ? share
        : new TextNode(String.format(Locale.ROOT, "%.4f%%", 100 * share.asDouble()));
  }

  /** The rows of an array of objects, after a gap. Nothing if there are none. */
  void printSection(JsonNode rows, String... columns) {
    if (!rows.isEmpty()) {
      List<String> names = List.of(columns);
      out.println();
      printAligned(
          names, Iterators.transform(rows.elements(), row -> Lists.transform(names, row::get)));
    }
  }

  /** An answer whose data is one object. */
  void printRecord(JsonNode answer) throws IOException {
    JsonNode data = answer.get("data");
    List<String> names = ImmutableList.copyOf(data.fieldNames());
    switch (format) {
      case JSON -> printJson(answer);
      case CSV, JSONL ->
          printRows(names, List.<List<JsonNode>>of(ImmutableList.copyOf(data)).iterator());
      case TABLE ->
          names.forEach(name -> out.printf("%-22s%s%n", name, text(data.get(name), UNKNOWN)));
    }
  }

  /**
   * An answer whose data is a list.
   *
   * @param readable columns that a table shows in a form for people
   */
  void printList(
      JsonNode answer, List<String> columns, Map<String, UnaryOperator<JsonNode>> readable)
      throws IOException {
    if (format == Format.JSON) {
      printJson(answer);
      return;
    }
    Map<String, UnaryOperator<JsonNode>> shown = format == Format.TABLE ? readable : Map.of();
    printRows(
        columns,
        Iterators.transform(
            answer.get("data").elements(),
            row ->
                Lists.transform(
                    columns, name -> shown.getOrDefault(name, each -> each.get(name)).apply(row))));
  }

  void printRows(List<String> names, Iterator<List<JsonNode>> rows) throws IOException {
    switch (format) {
      case TABLE -> printAligned(names, rows);
      case CSV -> printCsv(names, rows);
      case JSON, JSONL -> printObjects(names, rows);
    }
  }

  void printJson(JsonNode answer) throws IOException {
    JSON_WRITER.writeValue(out, answer);
    out.println();
  }

  private void printObjects(List<String> names, Iterator<List<JsonNode>> rows) throws IOException {
    Iterator<Map<String, JsonNode>> objects =
        Iterators.transform(
            rows,
            row -> {
              Map<String, JsonNode> object = new LinkedHashMap<>();
              IntStream.range(0, names.size()).forEach(i -> object.put(names.get(i), row.get(i)));
              return object;
            });
    if (format == Format.JSON) {
      JSON_WRITER.writeValue(out, Map.of("data", objects));
      out.println();
      return;
    }
    while (objects.hasNext()) {
      out.println(JSON_WRITER.with(new MinimalPrettyPrinter()).writeValueAsString(objects.next()));
    }
  }

  private void printCsv(List<String> names, Iterator<List<JsonNode>> rows) throws IOException {
    CsvWriter csv = new CsvWriter(out);
    csv.row(names);
    while (rows.hasNext()) {
      csv.row(Lists.transform(rows.next(), cell -> text(cell, "")));
    }
  }

  private void printAligned(List<String> names, Iterator<List<JsonNode>> rows) {
    List<List<String>> lines = new ArrayList<>();
    lines.add(Lists.transform(names, Text::harmless));
    rows.forEachRemaining(row -> lines.add(row.stream().map(cell -> text(cell, UNKNOWN)).toList()));
    List<String> formats = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      int column = i;
      List<String> cells = Lists.transform(lines, line -> line.get(column));
      int width = cells.stream().mapToInt(String::length).max().orElse(0);
      boolean numbers =
          cells.stream().skip(1).allMatch(cell -> cell.equals(UNKNOWN) || CsvWriter.isNumber(cell));
      formats.add("%" + (numbers ? "" : "-") + Math.max(width, 1) + "s");
    }
    String layout = String.join("  ", formats);
    lines.forEach(line -> out.println(String.format(layout, line.toArray()).stripTrailing()));
  }

  private static String text(JsonNode cell, String ifNull) {
    return cell.isNull()
        ? ifNull
        : Text.harmless(cell.isContainerNode() ? cell.toString() : cell.asText());
  }
}
