package io.chaintally.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "sql", description = "Run a read-only query in the network's database.")
final class SqlCommand extends AskCommand {
  static final String WIRE_FORMAT = "JSONCompactEachRowWithNamesAndTypes";

  private static final Pattern AMOUNT_TYPE =
      Pattern.compile("(\\w+\\()*(U?Int(128|256)|Decimal).*");

  @Parameters(arity = "0..1", paramLabel = "QUERY", description = "Default: standard input.")
  private @Nullable String query;

  @Override
  void ask() throws IOException {
    String text = query != null ? query : new String(System.in.readAllBytes(), UTF_8);
    try (Response response = session().sql(network(), text)) {
      if (!response.isSuccessful()) {
        throw new Failure("ClickHouse refused the query: " + response.body().string().strip());
      }
      if (!WIRE_FORMAT.equals(response.header("X-ClickHouse-Format"))) {
        throw new Usage("Leave FORMAT out of the query, and choose one with --format");
      }
      print(
          new ObjectMapper()
              .readerFor(JsonNode.class)
              .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
              .readValues(new JsonFactory().createParser(response.body().byteStream())));
    }
  }

  private void print(MappingIterator<JsonNode> lines) throws IOException {
    List<String> names = ImmutableList.copyOf(Iterables.transform(lines.next(), JsonNode::asText));
    List<Boolean> amounts =
        ImmutableList.copyOf(
            Iterables.transform(
                lines.next(), type -> AMOUNT_TYPE.matcher(type.asText()).matches()));
    table().printRows(names, Iterators.transform(lines, line -> cells(line, amounts)));
  }

  /** Amounts become text, as everywhere else, so that no JSON reader rounds them. */
  private static List<JsonNode> cells(JsonNode line, List<Boolean> amounts) {
    List<JsonNode> cells = new ArrayList<>();
    for (JsonNode cell : line) {
      boolean amount = amounts.get(cells.size()) && cell.isNumber();
      cells.add(amount ? new TextNode(cell.decimalValue().toPlainString()) : cell);
    }
    return cells;
  }
}
