package io.chaintally.app.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.chaintally.wallet.bitcoin.Endpoint;
import io.chaintally.wallet.bitcoin.Providers;
import io.chaintally.wallet.book.Book;
import io.chaintally.wallet.book.Subject;
import io.chaintally.wallet.ledger.Ledger;
import io.chaintally.wallet.report.Prefetch;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What lasts from one line of the shell to the next. */
final class WalletDesk implements AutoCloseable {
  private final Path file;
  private final Book book;
  private final boolean offline;
  private final Map<WalletPlace, Providers> pools = new HashMap<>();
  private final Set<Subject> shown = new LinkedHashSet<>();
  private WalletPlace chosen;

  private @Nullable Prefetch prefetch;

  WalletDesk(Path file, WalletPlace chosen, boolean offline) {
    this.file = file;
    this.chosen = chosen;
    this.offline = offline;
    book = new Book(file);
  }

  Path file() {
    return file;
  }

  Book book() {
    return book;
  }

  boolean isOffline() {
    return offline;
  }

  /** For a line that names no place. Another shell's `use` does not change it. */
  WalletPlace chosen() {
    return chosen;
  }

  void choose(WalletPlace place) {
    chosen = place;
    shown.clear();
  }

  /** Fills in what the choice left open. */
  void settle(WalletPlace place) {
    chosen = place;
  }

  Providers providers(WalletPlace place) {
    return pools.computeIfAbsent(
        place,
        any ->
            new Providers(
                requireNonNull(place.network()),
                Lists.transform(place.providers(), Endpoint::parse)));
  }

  /** What answers have named, for completion. */
  Set<Subject> shown() {
    return shown;
  }

  void startPrefetching() {
    prefetch = offline ? null : new Prefetch();
  }

  /** An index answers quickly, and one that is not running would be held open. */
  void prefetch() {
    String network = chosen.network();
    if (prefetch != null && network != null && !chosen.providers().isEmpty()) {
      Ledger ledger = new Ledger(providers(chosen), book.cache(network), progress -> {});
      prefetch.request(network, ledger, book.notes(network));
    }
  }

  @Override
  public void close() {
    if (prefetch != null) {
      prefetch.close();
    }
    pools.values().forEach(Providers::close);
    book.close();
  }
}
