package io.chaintally.ingest.cosmos;

import static io.chaintally.ingest.cosmos.JsonWalk.elements;
import static io.chaintally.ingest.cosmos.JsonWalk.fields;
import static io.chaintally.ingest.cosmos.JsonWalk.text;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The result of block_results, with only the events that are used. */
final class BlockResults {
  /** What running one transaction gave. */
  static final class Outcome {
    long code;
    String codespace = "";
    long gasWanted;
    long gasUsed;
    final List<AbciEvent> events = new ArrayList<>();
  }

  private static final class RawEvent {
    boolean typeIsRead;
    AbciEvent.@Nullable Kind kind;
    final List<String> attributes = new ArrayList<>();
  }

  long height;

  /** Whether the block was run by SDK 0.50 or later. */
  boolean finalizes;

  final List<AbciEvent> begin = new ArrayList<>();
  final List<Outcome> outcomes = new ArrayList<>();
  final List<AbciEvent> end = new ArrayList<>();

  private BlockResults() {}

  static BlockResults read(JsonParser json) throws IOException {
    BlockResults results = new BlockResults();
    fields(
        json,
        name -> {
          switch (name) {
            case "height" -> results.height = json.getValueAsLong();
            case "txs_results" -> elements(json, () -> results.outcomes.add(readOutcome(json)));
            case "begin_block_events" -> readEvents(json, results.begin::add);
            case "end_block_events" -> readEvents(json, results.end::add);
            case "finalize_block_events" -> readEvents(json, results::addFinalizing);
            default -> {}
          }
        });
    return results;
  }

  /** The SDK appends the mode, which is no part of what a contract wrote. */
  private void addFinalizing(AbciEvent event) {
    int last = event.attributes().size() - 2;
    boolean hasMode = event.attributes().get(last).equals("mode");
    boolean begins = hasMode && !event.attributes().get(last + 1).equals("EndBlock");
    finalizes |= hasMode;
    (begins ? begin : end)
        .add(hasMode ? new AbciEvent(event.kind(), event.attributes().subList(0, last)) : event);
  }

  private static Outcome readOutcome(JsonParser json) throws IOException {
    Outcome outcome = new Outcome();
    fields(
        json,
        name -> {
          switch (name) {
            case "code" -> outcome.code = json.getValueAsLong();
            case "codespace" -> outcome.codespace = text(json);
            case "gas_wanted" -> outcome.gasWanted = json.getValueAsLong();
            case "gas_used" -> outcome.gasUsed = json.getValueAsLong();
            case "events" -> readEvents(json, outcome.events::add);
            default -> {}
          }
        });
    return outcome;
  }

  private static void readEvents(JsonParser json, Consumer<AbciEvent> into) throws IOException {
    elements(
        json,
        () -> {
          RawEvent event = new RawEvent();
          fields(
              json,
              name -> {
                if (name.equals("type")) {
                  event.kind = AbciEvent.Kind.ofType(text(json));
                  event.typeIsRead = true;
                } else if (name.equals("attributes") && (event.kind != null || !event.typeIsRead)) {
                  elements(json, () -> readAttribute(json, event.attributes));
                }
              });
          if (event.kind != null) {
            AbciEvent.of(event.kind, event.attributes).forEach(into);
          }
        });
  }

  private static void readAttribute(JsonParser json, List<String> into) throws IOException {
    int key = into.size();
    into.add("");
    into.add("");
    fields(
        json,
        name -> {
          switch (name) {
            case "key" -> into.set(key, text(json));
            case "value" -> into.set(key + 1, text(json));
            default -> {}
          }
        });
  }
}
