package io.chaintally.api.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import io.chaintally.api.Budget;
import io.chaintally.api.Feature;
import io.chaintally.api.Parameter;
import io.chaintally.api.Parameters;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.Route;
import io.chaintally.api.TokenInfo;
import io.chaintally.api.Tokens;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;

/** A token's whole holder list as a download. */
public final class HolderExport {
  private static final int BATCH = 1_000;

  private final int contractChecks;

  private HolderExport(int contractChecks) {
    this.contractChecks = contractChecks;
  }

  /**
   * Declares the endpoint.
   *
   * @param contractChecks how many of an export's holders are checked for being contracts
   */
  public static Route route(int contractChecks) {
    return Route.of(
            Feature.EXPORT,
            "/tokens/{token}/export",
            "All holders, largest first. A POST's body is a text or CSV file of addresses to leave out")
        .takes(
            Parameter.text(
                "at", "A height, a date or an RFC 3339 time. Default: the newest final block."),
            Parameter.choice("format", "Default: csv.", "csv", "jsonl"),
            Parameter.text("exclude", "Addresses to leave out, with commas between them."),
            Parameter.text("min", "The smallest balance, in base units: 2500000 or 2.5e18."),
            Parameter.text(
                "allow",
                "unfinal for a block that is not final, incomplete for a token whose coverage is not complete, or both with a comma."))
        .alsoByPost()
        .gives(ExportFormat.CSV.mediaType())
        .gives(ExportFormat.JSONL.mediaType(), ExportSummary.class, ExportLine.class)
        .download(new HolderExport(contractChecks)::write);
  }

  private void write(Reading reading, Parameters parameters, Context context) throws IOException {
    ExportRequest request = ExportRequest.of(parameters, context, reading.network().format());
    ExportBlock block = ExportBlock.choose(reading, request);
    TokenInfo token = Tokens.at(reading, request.token(), block.height());
    token.requireBalances("holder list");
    if (!token.knowsEveryHolder() && !request.allowed().contains(ExportRequest.Risk.INCOMPLETE)) {
      throw Problem.unanswerable(
          "The coverage of %s is %s, so this list could miss holders or have wrong balances. %s To take it anyway, pass allow=incomplete (--allow incomplete)."
              .formatted(token.id(), token.coverage(), token.coverageReason()));
    }
    try (Spool holders = new Spool()) {
      ExportSummary summary = HolderScan.run(reading, request, token, block, holders);
      context
          .contentType(request.format().mediaType())
          .header(
              "Content-Disposition",
              "attachment; filename=\"%s\"".formatted(summary.fileName(request.format())))
          .header("Chaintally-Height", Long.toString(summary.height()))
          .header("Chaintally-Block-Hash", summary.hash())
          .header("Chaintally-Count", Long.toString(summary.count()))
          .header("Chaintally-Sum", summary.sum())
          .header(ExportSummary.HEADER, summary.toJson());
      // Not Javalin's stream, whose compression would hold back what is flushed.
      OutputStream out = context.res().getOutputStream();
      try {
        send(
            summary,
            holders,
            new ContractMarks(reading, block, contractChecks),
            request.format(),
            out);
      } catch (RuntimeException e) {
        // For the file of a client that overlooks the broken transfer.
        out.write("INCOMPLETE: this export was cut off\n".getBytes(UTF_8));
        out.flush();
        throw e;
      }
    }
  }

  private static void send(
      ExportSummary summary,
      Spool holders,
      ContractMarks marks,
      ExportFormat format,
      OutputStream out)
      throws IOException {
    StringBuilder text = new StringBuilder();
    format.writeHeader(summary, text);
    drain(text, out);
    for (long rank = 0; rank < summary.count(); ) {
      Budget.current().requireTime();
      List<Spool.Holding> batch = holders.take(BATCH);
      Map<String, Boolean> known = marks.next(Lists.transform(batch, Spool.Holding::address));
      for (Spool.Holding each : batch) {
        rank++;
        format.write(
            new ExportLine(
                rank, each.address(), each.balance().toString(), known.get(each.address())),
            text);
      }
      drain(text, out);
    }
  }

  private static void drain(StringBuilder text, OutputStream out) throws IOException {
    out.write(text.toString().getBytes(UTF_8));
    out.flush();
    text.setLength(0);
  }
}
