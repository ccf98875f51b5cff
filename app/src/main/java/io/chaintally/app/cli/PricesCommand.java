package io.chaintally.app.cli;

import static java.time.ZoneOffset.UTC;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Maps;
import io.chaintally.app.embedded.Services;
import io.chaintally.app.prices.PriceBook;
import io.chaintally.prices.Days;
import io.chaintally.prices.Pair;
import io.chaintally.prices.PriceFile;
import io.chaintally.prices.PriceSeries;
import io.chaintally.prices.kraken.Kraken;
import io.chaintally.schemas.Topics;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "prices",
    description = "Store and show daily prices.",
    subcommands = {
      PricesCommand.Fetch.class,
      PricesCommand.Import.class,
      PricesCommand.SetConstant.class,
      PricesCommand.ListPairs.class,
      PricesCommand.Show.class
    })
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class PricesCommand {
  private static final String PAIR = "An asset and a currency, such as BTC/EUR.";

  static final class Day implements ITypeConverter<LocalDate> {
    @Override
    public LocalDate convert(String text) {
      return Main.converted(text, Days::parse);
    }
  }

  static LocalDate firstRecentDay() {
    return LocalDate.now(UTC).minusDays(Kraken.RECENT_DAYS);
  }

  abstract static class Storing extends StoreCommand {
    final PriceBook book() throws Exception {
      Services services = servicesEvenIfRunning();
      PriceBook book = new PriceBook(services.topics(Topics.KEPT, 1), connect(services.writer()));
      opened.register(book::close);
      return book;
    }

    final void noteMissing(Pair pair, List<LocalDate> days) {
      if (!days.isEmpty()) {
        say("%s has no price for %s.", pair, Days.ranges(days));
      }
    }
  }

  @Command(name = "fetch", description = "Ask Kraken for the days that have no price yet.")
  static final class Fetch extends Storing {
    @Parameters(arity = "1..*", paramLabel = "PAIR", description = PAIR)
    private List<Pair> pairs = new ArrayList<>();

    @Option(
        names = "--from",
        paramLabel = "DAY",
        converter = Day.class,
        description =
            "Default: "
                + Kraken.RECENT_DAYS
                + " days ago. An older day takes a second for every 1000 trades.")
    private @Nullable LocalDate from;

    @Option(
        names = "--to",
        paramLabel = "DAY",
        converter = Day.class,
        description = "Default, and at most: yesterday in UTC.")
    private @Nullable LocalDate to;

    @Mixin private final KrakenOptions options = new KrakenOptions();

    @Override
    void operate() throws Exception {
      LocalDate yesterday = LocalDate.now(UTC).minusDays(1);
      LocalDate first = requireNonNullElse(from, firstRecentDay());
      LocalDate last = to == null || to.isAfter(yesterday) ? yesterday : to;
      Usage.check(
          !last.isBefore(first),
          "No day from %s to %s has ended: check --from and --to".formatted(first, last));
      try (Kraken kraken = new Kraken(options.providers())) {
        PriceBook book = book();
        for (Pair pair : pairs) {
          book.fetch(
              kraken,
              pair,
              first,
              last,
              part -> say("%s: stored %s.", pair, Days.ranges(part.days().keySet())));
          List<LocalDate> missing = book.missing(pair, first, last);
          noteMissing(pair, missing);
          if (missing.isEmpty()) {
            say("%s has a price for every day from %s to %s.", pair, first, last);
          }
        }
      }
    }
  }

  /** Stores prices that the user gives. */
  abstract static class Giving extends Storing {
    @Parameters(index = "0", paramLabel = "PAIR", description = PAIR)
    Pair pair;

    @Option(
        names = "--correct",
        paramLabel = "REASON",
        description = "Replace stored prices that differ. The old ones stay in the history.")
    private @Nullable String reason;

    final void store(PriceSeries series, PriceBook.Source source) throws Exception {
      Usage.check(
          reason == null || (!reason.isBlank() && reason.length() <= 200),
          "--correct takes a reason of up to 200 characters");
      PriceBook book = book();
      PriceBook.Outcome outcome = book.add(series, source, reason);
      LocalDate first = series.days().firstKey();
      LocalDate last = series.days().lastKey();
      say(
          "%s, %s to %s: %,d new, %,d corrected, %,d stored already.",
          pair, first, last, outcome.added(), outcome.corrected(), outcome.unchanged());
      noteMissing(pair, book.missing(pair, first, last));
      if (outcome.corrected() > 0) {
        say("Points that are computed from now on use the corrected prices.");
      }
    }
  }

  @Command(name = "import", description = "Store the prices in a CSV file, all or none.")
  static final class Import extends Giving {
    @Parameters(index = "1", paramLabel = "FILE", description = "With the columns day and price.")
    private Path file;

    @Override
    void operate() throws Exception {
      store(PriceFile.read(file, pair), PriceBook.Source.FILE);
    }
  }

  @Command(name = "set", description = "Store one price for a day, or for each day of a range.")
  static final class SetConstant extends Giving {
    @Parameters(index = "1", paramLabel = "PRICE", description = "Such as 0.9998.")
    private String price;

    @Option(
        names = "--from",
        required = true,
        paramLabel = "DAY",
        converter = Day.class,
        description = "The first day.")
    private LocalDate from;

    @Option(
        names = "--to",
        paramLabel = "DAY",
        converter = Day.class,
        description = "The last day. Default: the first.")
    private @Nullable LocalDate to;

    @Override
    void operate() throws Exception {
      LocalDate last = requireNonNullElse(to, from);
      Usage.check(!last.isBefore(from), "--to is before --from");
      BigDecimal value = value();
      store(
          PriceSeries.of(
              pair, Maps.toMap(from.datesUntil(last.plusDays(1)).toList(), day -> value)),
          PriceBook.Source.CONSTANT);
    }

    private BigDecimal value() {
      Usage.check(price.matches("\\d*\\.?\\d+"), "PRICE is a number such as 1234.5");
      try {
        return PriceSeries.checked(new BigDecimal(price));
      } catch (IllegalArgumentException e) {
        throw new Usage("PRICE: " + e.getMessage());
      }
    }
  }

  @Command(name = "list", description = "The pairs that have prices, and how many days they lack.")
  static final class ListPairs extends AskCommand {
    @Override
    void ask() throws IOException {
      table()
          .printList(
              session().get(List.of("prices"), Map.of()),
              List.of("asset", "currency", "first", "last", "days", "missing"),
              Map.of());
    }
  }

  @Command(name = "show", description = "A pair's price on each day.")
  static final class Show extends AskCommand {
    @Parameters(paramLabel = "PAIR", description = PAIR)
    private Pair pair;

    @Option(
        names = "--from",
        paramLabel = "DAY",
        converter = Day.class,
        description = "Default: the first with a price.")
    private @Nullable LocalDate from;

    @Option(
        names = "--to",
        paramLabel = "DAY",
        converter = Day.class,
        description = "Default: the last with a price.")
    private @Nullable LocalDate to;

    @Override
    void ask() throws IOException {
      Map<String, @Nullable Object> range = new HashMap<>();
      range.put("from", from);
      range.put("to", to);
      table()
          .printList(
              session().get(List.of("prices", pair.asset(), pair.currency()), range),
              List.of("day", "price", "source", "revision"),
              Map.of("price", Show::priceOrMissing));
    }

    private static JsonNode priceOrMissing(JsonNode row) {
      return row.hasNonNull("price") ? row.get("price") : new TextNode("missing");
    }
  }
}
