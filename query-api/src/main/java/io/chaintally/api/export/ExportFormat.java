package io.chaintally.api.export;

import com.google.common.base.Enums;
import com.google.common.collect.Iterators;
import io.chaintally.api.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.Iterator;
import java.util.Locale;
import org.apache.commons.csv.CSVFormat;

/** How an export is written, and read back. */
public enum ExportFormat {
  CSV("text/csv") {
    @Override
    void writeHeader(ExportSummary summary, StringBuilder out) throws IOException {
      DIALECT.printRecord(out, "rank", "address", "balance", "isContract");
    }

    @Override
    void write(ExportLine line, StringBuilder out) throws IOException {
      DIALECT.printRecord(out, line.rank(), line.address(), line.balance(), line.isContract());
    }

    @Override
    public Iterator<ExportLine> read(BufferedReader file) throws IOException {
      return Iterators.transform(
          DIALECT.builder().setHeader().get().parse(file).iterator(),
          row ->
              new ExportLine(
                  Long.parseLong(row.get("rank")),
                  row.get("address"),
                  row.get("balance"),
                  row.get("isContract").isEmpty() ? null : Boolean.valueOf(row.get("isContract"))));
    }
  },
  JSONL("application/x-ndjson") {
    @Override
    void writeHeader(ExportSummary summary, StringBuilder out) throws IOException {
      out.append(summary.toJson()).append('\n');
    }

    @Override
    void write(ExportLine line, StringBuilder out) throws IOException {
      out.append(Json.MAPPER.writeValueAsString(line)).append('\n');
    }

    @Override
    public Iterator<ExportLine> read(BufferedReader file) throws IOException {
      file.readLine();
      return Json.MAPPER.readerFor(ExportLine.class).readValues(file);
    }
  };

  private static final CSVFormat DIALECT =
      CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get();

  private final String mediaType;

  ExportFormat(String mediaType) {
    this.mediaType = mediaType;
  }

  static ExportFormat parse(String text) {
    return Enums.getIfPresent(ExportFormat.class, text.strip().toUpperCase(Locale.ROOT))
        .toJavaUtil()
        .orElseThrow(() -> new IllegalArgumentException("expected csv or jsonl"));
  }

  String mediaType() {
    return mediaType;
  }

  abstract void writeHeader(ExportSummary summary, StringBuilder out) throws IOException;

  abstract void write(ExportLine line, StringBuilder out) throws IOException;

  /** The holders, read as they are asked for. */
  public abstract Iterator<ExportLine> read(BufferedReader file) throws IOException;

  /** As users write it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
