package io.chaintally.app.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Joiner;
import com.google.common.primitives.Booleans;
import io.chaintally.prices.Pair;
import io.chaintally.prices.PriceFile;
import io.chaintally.prices.kraken.Kraken;
import io.chaintally.schemas.Failure;
import io.chaintally.wallet.bitcoin.Endpoint;
import io.chaintally.wallet.book.Settings;
import io.chaintally.wallet.ledger.ChainView;
import io.chaintally.wallet.report.Order;
import io.chaintally.wallet.report.Prefetch;
import io.chaintally.wallet.report.Quote;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that choose networks, prices and defaults. */
final class WalletSetup {
  static final String SORT = "sort";

  private WalletSetup() {}

  @Command(name = "use", description = "Choose a network, and remember where to ask about it.")
  static final class Use extends WalletAction {
    @Parameters(
        arity = "0..1",
        paramLabel = "NETWORK",
        description = "Without it and without a source, the networks are listed.")
    private @Nullable String network;

    @Override
    int run(WalletVisit visit) {
      Settings settings = visit.book().settings();
      if (network != null) {
        visit.ask(visit.asked().named(network));
      } else if (visit.asked().equals(WalletPlace.OPEN)) {
        list(visit, settings);
        return DONE;
      }
      WalletPlace place = visit.place();
      String name = WalletPlace.SAVED + visit.network();
      if (!settings.get(name, WalletPlace.class).equals(Optional.of(place))) {
        List<String> gaps = visit.newestChain().findings().gaps();
        if (!gaps.isEmpty()) {
          throw new Failure("Nothing was changed. " + gaps.get(0));
        }
        settings.set(name, place);
      }
      settings.set(WalletPlace.IN_USE, visit.network());
      visit.desk().choose(place);
      visit.say("Using " + place + ".");
      if (!place.providers().stream().map(Endpoint::parse).allMatch(Endpoint::isLocal)) {
        visit.note("A provider learns each address that is asked about, and who asks.");
      }
      return DONE;
    }

    private static void list(WalletVisit visit, Settings settings) {
      String inUse = WalletVisit.completed(visit.desk().chosen(), settings).network();
      List<String> names = settings.under(WalletPlace.SAVED);
      for (String name : names) {
        WalletPlace place = settings.get(WalletPlace.SAVED + name, WalletPlace.class).orElseThrow();
        visit.say((name.equals(inUse) ? "* " : "  ") + place);
      }
      if (names.isEmpty()) {
        visit.note("No network is chosen. Run `use` with --data, --api or --provider.");
      }
    }
  }

  @Command(name = "price", description = "Choose where an asset's prices come from.")
  static final class Price extends WalletAction {
    @Parameters(
        index = "0",
        arity = "0..1",
        paramLabel = "TOKEN",
        description = "native, or a token's id. Without it, the choices are listed.")
    private @Nullable String token;

    @Parameters(
        index = "1",
        arity = "0..1",
        paramLabel = "PAIR",
        description = "Such as BTC/EUR. Values are shown in its currency from now on.")
    private @Nullable Pair pair;

    @Option(names = "--kraken", description = "Ask Kraken, which learns days but no addresses.")
    private boolean kraken;

    @Option(names = "--kraken-url", paramLabel = "URL", description = "Default: ${DEFAULT-VALUE}.")
    private String krakenUrl = Kraken.URL;

    @Option(names = "--file", paramLabel = "CSV", description = "Days and prices, read now.")
    private @Nullable Path file;

    @Option(names = "--stored", description = "Copy those that the index has now.")
    private boolean stored;

    @Option(names = "--constant", paramLabel = "PRICE", description = "The same on every day.")
    private @Nullable BigDecimal constant;

    @Option(names = "--remove", description = "Have no price.")
    private boolean remove;

    @Override
    int run(WalletVisit visit) {
      Settings settings = visit.book().settings();
      if (token == null) {
        String prefix = Quote.settings(visit.network());
        for (String name : settings.under(prefix)) {
          visit.say(name + ": " + settings.get(prefix + name, Quote.class).orElseThrow());
        }
        return DONE;
      }
      Usage.check(
          pair != null
              && Booleans.countTrue(kraken, stored, file != null, constant != null, remove) == 1,
          "Give a pair such as BTC/EUR, and one of --kraken, --file, --stored, --constant and --remove");
      Pair parsed = requireNonNull(pair);
      String id = visit.source().asset(token).id();
      String name = Quote.setting(visit.network(), parsed.currency(), id);
      if (remove) {
        settings.remove(name);
        visit.say("%s has no price in %s now.".formatted(id, parsed.currency()));
        return DONE;
      }
      Quote quote = stored ? Quote.ofDays(visit.storedPrices(parsed)) : quote(parsed);
      settings.set(name, quote);
      settings.set(WalletVisit.CURRENCY, parsed.currency());
      visit.say("%s in %s: %s.".formatted(id, parsed.currency(), quote));
      return DONE;
    }

    private Quote quote(Pair parsed) {
      if (kraken) {
        Usage.check(HttpUrl.parse(krakenUrl) != null, "--kraken-url is not a URL");
        return Quote.ofKraken(parsed, krakenUrl);
      }
      return file != null
          ? Quote.ofDays(PriceFile.read(file, parsed))
          : Usage.of(() -> Quote.ofConstant(parsed, requireNonNull(constant)));
    }
  }

  @Command(name = "set", description = "Choose the currency or the usual order.")
  static final class Choose extends WalletAction {
    @Option(names = "--currency", paramLabel = "NAME", description = "Such as EUR.")
    private @Nullable String currency;

    @Mixin private WalletReports.Sorting sorting = new WalletReports.Sorting();

    @Override
    int run(WalletVisit visit) {
      Settings settings = visit.book().settings();
      if (currency != null) {
        Pair named = Usage.of(() -> new Pair("ANY", requireNonNull(currency)));
        settings.set(WalletVisit.CURRENCY, named.currency());
      }
      List<Order> keys = sorting.keys(settings);
      if (sorting.isGiven()) {
        settings.set(SORT, keys);
      }
      visit.say("Currency: " + requireNonNullElse(visit.currency(), "none"));
      visit.say("Order: " + Joiner.on(',').join(keys));
      return DONE;
    }
  }

  @Command(name = "refresh", description = "Bring the cache up to the newest block.")
  static final class Refresh extends WalletAction {
    @Option(names = "--all", description = "Empty this network's cache first.")
    private boolean all;

    @Override
    int run(WalletVisit visit) {
      if (all) {
        // Not before the source has shown that it can fill it again.
        visit.source().head();
        visit.book().cache(visit.network()).clear();
      }
      ChainView chain = visit.newestChain();
      Prefetch.fill(chain, visit.notebook().read());
      return WalletListing.conclude(visit, chain);
    }
  }
}
