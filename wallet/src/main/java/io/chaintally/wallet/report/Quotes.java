package io.chaintally.wallet.report;

import io.chaintally.schemas.Failure;
import io.chaintally.wallet.book.Book;
import io.chaintally.wallet.ledger.Asset;
import io.chaintally.wallet.ledger.Findings;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Prices from the sources that the book names, for one command. There is no default source. */
public final class Quotes implements Prices {
  private final Book book;
  private final String network;
  private final String currency;
  private final boolean online;
  private final Findings findings;
  private final Consumer<String> remarks;
  private final Map<String, Optional<Quote>> quotes = new HashMap<>();
  private final Map<String, KrakenDays> krakens = new HashMap<>();

  public Quotes(
      Book book,
      String network,
      String currency,
      boolean online,
      Findings findings,
      Consumer<String> remarks) {
    this.book = book;
    this.network = network;
    this.currency = currency;
    this.online = online;
    this.findings = findings;
    this.remarks = remarks;
  }

  @Override
  public Optional<BigDecimal> of(Asset asset, LocalDate day) {
    expect(asset.id(), Set.of(day));
    return quote(asset.id())
        .map(
            quote ->
                quote.kraken() != null
                    ? kraken(asset.id(), quote).on(day)
                    : quote.days() != null ? quote.days().get(day.toString()) : quote.constant());
  }

  @Override
  public void expect(String asset, Set<LocalDate> days) {
    Quote quote = quote(asset).orElse(null);
    if (online && quote != null && quote.kraken() != null) {
      try {
        kraken(asset, quote).fetch(days);
      } catch (Failure e) {
        findings.gap("Could not get prices of %s: %s".formatted(quote.pair(), e.getMessage()));
      }
    }
  }

  private Optional<Quote> quote(String asset) {
    return quotes.computeIfAbsent(
        asset, id -> book.settings().get(Quote.setting(network, currency, id), Quote.class));
  }

  private KrakenDays kraken(String asset, Quote quote) {
    return krakens.computeIfAbsent(
        asset, any -> new KrakenDays(book.cache(network), quote, remarks));
  }
}
