package io.chaintally.app.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import io.chaintally.files.Text;
import io.chaintally.wallet.ledger.Block;
import io.chaintally.wallet.ledger.ChainView;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An answer of the wallet book, which says in every format whether it is complete.
 *
 * @param rows each with the fields for programs
 * @param shown the same rows for people, made only if a table is printed
 * @param above lines over a table, like those below it
 * @param chain null for a list that needs no chain
 */
record WalletListing(
    List<String> fields,
    Iterable<List<@Nullable Object>> rows,
    List<String> headings,
    Iterable<List<@Nullable Object>> shown,
    List<String> above,
    List<String> below,
    @Nullable ChainView chain) {
  private static final int GAPS_SHOWN = 10;

  void print(Table table) throws IOException {
    if (table.format() == Table.Format.TABLE) {
      above.forEach(line -> table.out().println(Text.harmless(line)));
      table.printRows(headings, cells(shown));
      below.forEach(line -> table.out().println(Text.harmless(line)));
    } else if (chain == null) {
      table.printRows(fields, cells(rows));
    } else if (table.format() == Table.Format.JSON) {
      table.printJson(envelope(chain));
    } else {
      JsonNode complete = BooleanNode.valueOf(chain.findings().isComplete());
      table.printRows(
          ImmutableList.<String>builder().addAll(fields).add("complete").build(),
          Iterators.transform(
              cells(rows),
              row -> ImmutableList.<JsonNode>builder().addAll(row).add(complete).build()));
    }
  }

  int conclude(WalletVisit visit) {
    return chain == null ? WalletAction.DONE : conclude(visit, chain);
  }

  /** Says which block the answer shows and what it lacks, and returns the exit code. */
  static int conclude(WalletVisit visit, ChainView chain) {
    Block block = chain.block();
    visit.note(
        "%s at height %d, of %s."
            .formatted(visit.network(), block.height(), Instant.ofEpochSecond(block.time())));
    chain.findings().limits().forEach(limit -> visit.note("Partial: " + limit));
    List<String> gaps = chain.findings().gaps();
    gaps.stream().limit(GAPS_SHOWN).forEach(gap -> visit.note("INCOMPLETE: " + gap));
    if (gaps.size() > GAPS_SHOWN) {
      visit.note("INCOMPLETE: and %d more.".formatted(gaps.size() - GAPS_SHOWN));
    }
    return gaps.isEmpty() ? WalletAction.DONE : WalletAction.INCOMPLETE;
  }

  private JsonNode envelope(ChainView view) {
    ObjectNode answer = JsonNodeFactory.instance.objectNode();
    ArrayNode data = answer.putArray("data");
    cells(rows)
        .forEachRemaining(
            row -> {
              ObjectNode object = data.addObject();
              IntStream.range(0, fields.size()).forEach(i -> object.set(fields.get(i), row.get(i)));
            });
    answer.put("height", view.block().height()).put("complete", view.findings().isComplete());
    view.findings().gaps().forEach(answer.putArray("gaps")::add);
    view.findings().limits().forEach(answer.putArray("limits")::add);
    return answer;
  }

  private static Iterator<List<JsonNode>> cells(Iterable<List<@Nullable Object>> lines) {
    return Iterators.transform(
        lines.iterator(), line -> line.stream().map(WalletListing::cell).toList());
  }

  private static JsonNode cell(@Nullable Object value) {
    if (value instanceof Long height) {
      return LongNode.valueOf(height);
    }
    return value == null
        ? NullNode.instance
        : TextNode.valueOf(
            value instanceof BigDecimal number ? number.toPlainString() : value.toString());
  }
}
