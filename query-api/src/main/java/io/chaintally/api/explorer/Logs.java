package io.chaintally.api.explorer;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.chaintally.api.Envelope;
import io.chaintally.api.Finder;
import io.chaintally.api.Parameters;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.Row;
import io.chaintally.api.Slice;
import io.chaintally.api.Window;
import io.chaintally.chains.Event;
import io.chaintally.schemas.Lookup;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Logs by contract, by topic and by transaction. */
public final class Logs {
  public static final int TOPICS = 4;

  private static final int TOPIC_DIGITS = 64;
  private static final String ADDRESS_PADDING = "0x" + "0".repeat(24);
  private static final Pattern TOPIC = Pattern.compile("(?:0x)?([0-9a-f]{64}|[0-9a-f]{40})");
  private static final Finder.Source SOURCE =
      new Finder.Source(
          "_logs",
          "height, time, position, tx_hash, log_index, address, lower(hex(topics)) AS topic_digits, lower(hex(data)) AS data_digits",
          Finder.Source.BY_POSITION,
          false);

  /**
   * A log.
   *
   * @param event null unless it has the shape of a standard one
   */
  public record LogInfo(
      long height,
      String time,
      long position,
      String transaction,
      @Nullable Long logIndex,
      String address,
      List<String> topics,
      String data,
      @Nullable Event event) {}

  private Logs() {}

  /**
   * Those that match all that is given. The index knows the contract, the first topic, and later
   * ones that could be an address.
   *
   * @param topics by their place from 0, as {@link #topic} gives them
   */
  public static Finder finder(
      Reading reading, @Nullable String address, Map<Integer, String> topics) {
    FullScope.require(reading, "logs");
    if (!reading.network().format().hasLogs()) {
      throw Problem.unanswerable("This chain's logs are not indexed.");
    }
    if (address != null && !reading.network().format().keepsLogsOf(address)) {
      throw Problem.unanswerable(
          "The logs of %s are not indexed: only those of the configured contracts are."
              .formatted(address));
    }
    Finder finder = narrowest(address, topics);
    if (address != null) {
      finder.where("address = {address:String}").bind("address", address);
    }
    topics.forEach((place, topic) -> finder.sift(hasTopic(finder, place, topic)));
    return finder;
  }

  /** The condition that a log has a topic in a place, with its value bound to the finder. */
  public static String hasTopic(Finder finder, int place, String topic) {
    finder.bind("topic" + place, topic.substring(2));
    return "substring(topics, %d, 32) = unhex({topic%d:String})".formatted(1 + 32 * place, place);
  }

  /** A topic's canonical form. An address is padded, as an event's argument is. */
  public static String topic(String text) {
    Matcher matcher = TOPIC.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!matcher.matches()) {
      throw new IllegalArgumentException("a topic is 0x and 64 hex digits, or an address");
    }
    return "0x" + Strings.padStart(matcher.group(1), TOPIC_DIGITS, '0');
  }

  /** A row of a {@link #finder}. */
  public static LogInfo describe(Reading reading, Row row) {
    List<String> topics =
        Splitter.fixedLength(TOPIC_DIGITS)
            .omitEmptyStrings()
            .splitToStream(row.text("topic_digits"))
            .map(digits -> "0x" + digits)
            .toList();
    String data = "0x" + row.text("data_digits");
    return new LogInfo(
        row.number("height"),
        row.time("time").toString(),
        row.number("position"),
        row.text("tx_hash"),
        row.numberOrNull("log_index"),
        row.text("address"),
        topics,
        data,
        reading.network().format().event(topics, data));
  }

  static Envelope list(Reading reading, Parameters request) {
    Map<Integer, String> topics = new HashMap<>();
    for (int place = 0; place < TOPICS; place++) {
      String topic = request.parsed("topic" + place, Logs::topic);
      if (topic != null) {
        topics.put(place, topic);
      }
    }
    String address = request.parsed("address", reading.network().format()::address);
    return page(reading, request, finder(reading, address, topics), Slice.asked(request));
  }

  static Envelope listOfTransaction(Reading reading, Parameters request) {
    Finder finder = finder(reading, null, Map.of());
    TransactionInfo transaction = Transactions.named(reading, request);
    finder.sift("tx_hash = {hash:String}").bind("hash", transaction.hash());
    return page(reading, request, finder, Slice.within(transaction.height(), request.limit()));
  }

  private static Finder narrowest(@Nullable String contract, Map<Integer, String> topics) {
    // Nearly every block names the zero address.
    Optional<String> named =
        Maps.filterKeys(topics, place -> place > 0).values().stream()
            .filter(topic -> topic.startsWith(ADDRESS_PADDING))
            .filter(topic -> contract != null || !topic.matches("0x0*"))
            .max(Comparator.naturalOrder());
    String event = topics.get(0);
    if (named.isPresent()) {
      String address = "0x" + named.get().substring(ADDRESS_PADDING.length());
      Finder finder = new Finder(SOURCE, Lookup.HOLDER, address);
      return contract == null ? finder : finder.entries("detail = {address:String}");
    }
    if (contract != null) {
      Finder finder = new Finder(SOURCE, Lookup.EMITTER, contract);
      return event == null
          ? finder
          : finder.entries("detail = {event:String}").bind("event", Lookup.eventDetail(event));
    }
    return event == null
        ? new Finder(SOURCE, Lookup.LOGS, "")
        : new Finder(SOURCE, Lookup.EVENT, event);
  }

  private static Envelope page(Reading reading, Parameters request, Finder finder, Slice slice) {
    Window<Row> page = finder.page(reading, request, slice);
    return page.answer(reading, Lists.transform(page.items(), row -> describe(reading, row)));
  }
}
