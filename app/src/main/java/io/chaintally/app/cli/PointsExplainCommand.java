package io.chaintally.app.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Iterators;
import io.chaintally.points.Days;
import io.chaintally.points.Records;
import io.chaintally.points.Statement;
import io.chaintally.points.programme.Programme;
import io.chaintally.points.programme.Span;
import java.io.IOException;
import java.math.MathContext;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "explain", description = "List the periods in which an account's positions earned.")
final class PointsExplainCommand extends ProgrammeCommand {
  private static final int SHOWN_DECIMALS = 18;

  @Parameters(index = "1", paramLabel = "ADDRESS", description = "The account.")
  private String address = "";

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), csv, json or jsonl.")
  private Table.Format format = Table.Format.TABLE;

  @Override
  void operate(Programme programme, Records records) throws IOException {
    String account;
    try {
      account = programme.addresses().spell(address);
    } catch (IllegalArgumentException e) {
      throw new Usage("ADDRESS is not valid: " + e.getMessage());
    }
    List<Statement.Period> periods = Statement.of(sources(programme, records), account);
    Programme.Linked link = programme.links().get(account);
    if (link != null) {
      note("From %s on, it earns for %s.", Span.text(link.since()), link.account());
    }
    Long excluded = programme.exclusions().get(account);
    if (excluded != null) {
      note(
          "From %s on, it earns nothing: it is excluded, or holds for others.",
          Span.text(excluded));
    }
    new Table(out(), format)
        .printRows(
            List.of(
                "asset",
                "address",
                "from",
                "to",
                "balance",
                "underlying",
                "price",
                "multiplier",
                "boost",
                "points"),
            Iterators.transform(periods.iterator(), PointsExplainCommand::cells));
  }

  private static List<JsonNode> cells(Statement.Period period) {
    Stream<String> figures =
        Stream.of(
                period.balance(),
                period.underlying().round(new MathContext(SHOWN_DECIMALS)),
                period.price(),
                period.multiplier(),
                period.boost(),
                period.points())
            .map(Days::plain);
    return Stream.concat(
            Stream.of(
                period.source(),
                period.address(),
                Span.text(period.span().from()),
                Span.text(period.span().to())),
            figures)
        .<JsonNode>map(TextNode::new)
        .toList();
  }
}
