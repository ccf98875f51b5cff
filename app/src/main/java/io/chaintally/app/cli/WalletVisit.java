package io.chaintally.app.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import io.chaintally.app.DataFolder;
import io.chaintally.files.Text;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.prices.Pair;
import io.chaintally.prices.PriceSeries;
import io.chaintally.schemas.Failure;
import io.chaintally.wallet.bitcoin.Providers;
import io.chaintally.wallet.book.Book;
import io.chaintally.wallet.book.Notebook;
import io.chaintally.wallet.book.Notes;
import io.chaintally.wallet.book.Settings;
import io.chaintally.wallet.book.Subject;
import io.chaintally.wallet.index.IndexSource;
import io.chaintally.wallet.ledger.ChainView;
import io.chaintally.wallet.ledger.Ledger;
import io.chaintally.wallet.ledger.Source;
import io.chaintally.wallet.report.Prices;
import io.chaintally.wallet.report.Quotes;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** One command's network: its notes, its source and its prices. */
final class WalletVisit implements AutoCloseable {
  static final String CURRENCY = "currency";

  private final WalletDesk desk;
  private final boolean offline;
  private final CommandLine commandLine;
  private WalletPlace asked;
  private @Nullable WalletPlace place;
  private @Nullable WalletIndex index;
  private @Nullable Source source;

  WalletVisit(WalletDesk desk, WalletPlace asked, boolean offline, CommandLine commandLine) {
    this.desk = desk;
    this.asked = asked;
    this.offline = offline || desk.isOffline();
    this.commandLine = commandLine;
  }

  /** The place with what the book knows filled in. It asks no index for a network's name. */
  static WalletPlace completed(WalletPlace asked, Settings settings) {
    if (asked.hasSource()) {
      return asked.network() == null && !asked.providers().isEmpty()
          ? asked.named(Providers.USUAL_NETWORK)
          : asked;
    }
    return Optional.ofNullable(asked.network())
        .or(() -> settings.get(WalletPlace.IN_USE, String.class))
        .flatMap(name -> settings.get(WalletPlace.SAVED + name, WalletPlace.class))
        .orElse(asked);
  }

  WalletDesk desk() {
    return desk;
  }

  Book book() {
    return desk.book();
  }

  /** What the command itself named. */
  WalletPlace asked() {
    return asked;
  }

  void ask(WalletPlace other) {
    asked = other;
  }

  WalletPlace place() {
    if (place == null) {
      WalletPlace found =
          completed(asked.equals(WalletPlace.OPEN) ? desk.chosen() : asked, book().settings());
      if (!found.hasSource()) {
        // An index has several networks, while a provider is only ever asked about the chosen one.
        WalletPlace inUse = completed(desk.chosen(), book().settings());
        found =
            (inUse.hasSource() && inUse.providers().isEmpty() ? inUse : usualIndex())
                .named(found.network());
      }
      if (found.providers().isEmpty()) {
        index = new WalletIndex(found, offline);
        if (found.network() == null) {
          found = found.named(index.soleNetwork(book().cache("")));
        }
      }
      if (asked.equals(WalletPlace.OPEN)) {
        desk.settle(found);
      }
      place = found;
    }
    return place;
  }

  String network() {
    return requireNonNull(place().network());
  }

  Notebook notebook() {
    return book().notes(network());
  }

  Source source() {
    String network = network();
    if (source == null) {
      source = index != null ? new IndexSource(index.of(network)) : desk.providers(place());
    }
    return source;
  }

  ChainView chain() {
    return view(offline ? Ledger.Freshness.OFFLINE : Ledger.Freshness.RECENT);
  }

  ChainView newestChain() {
    Usage.check(!offline, "This command cannot run with --offline");
    return view(Ledger.Freshness.NEWEST);
  }

  /** Null until the user has named a source of prices. */
  @Nullable String currency() {
    return book().settings().get(CURRENCY, String.class).orElse(null);
  }

  Prices prices(ChainView chain) {
    return new Quotes(
        book(), network(), Strings.nullToEmpty(currency()), !offline, chain.findings(), this::note);
  }

  PriceSeries storedPrices(Pair pair) {
    network();
    Usage.check(index != null, "--stored needs an index");
    return requireNonNull(index).prices(pair);
  }

  Function<String, Optional<Subject>> identifier() {
    Notes notes = notebook().read();
    Ledger ledger = ledger();
    return text -> ledger.identify(text.strip(), notes);
  }

  Subject subject(String text) {
    return identifier().apply(text).orElseThrow(() -> unknown(text, "address or transaction"));
  }

  String address(String text) {
    return identifier()
        .apply(text)
        .filter(Subject::isAddress)
        .orElseThrow(() -> unknown(text, "address"))
        .id();
  }

  String hash(String text) {
    return identifier()
        .apply(text)
        .filter(found -> !found.isAddress())
        .orElseThrow(() -> unknown(text, "transaction"))
        .id();
  }

  PrintWriter out() {
    return commandLine.getOut();
  }

  void say(String text) {
    out().println(Text.harmless(text));
  }

  /** A remark beside the answer, on standard error. */
  void note(String text) {
    out().flush();
    commandLine.getErr().println(Text.harmless(text));
    commandLine.getErr().flush();
  }

  @Override
  public void close() throws IOException {
    out().flush();
    if (index != null) {
      index.close();
    }
  }

  private Ledger ledger() {
    return new Ledger(source(), book().cache(network()), this::note);
  }

  private ChainView view(Ledger.Freshness freshness) {
    return ledger().view(freshness, Priority.USER);
  }

  private WalletPlace usualIndex() {
    Path folder = AskCommand.usualFolder(this::note);
    if (!DataFolder.holdsData(folder)) {
      throw new Failure(
          "The book does not know where to ask",
          "Run `use` with an index's --data or --api, or for Bitcoin with a --provider");
    }
    return new WalletPlace(null, folder.toAbsolutePath().toString(), null, List.of());
  }

  private Failure unknown(String text, String what) {
    return new Failure(
        "%s is no %s of %s".formatted(Text.shortened(text), what, network()),
        "Check its spelling and the network");
  }
}
