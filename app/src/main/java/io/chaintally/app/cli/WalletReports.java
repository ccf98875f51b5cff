package io.chaintally.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Range;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.app.embedded.PrivateFiles;
import io.chaintally.schemas.Failure;
import io.chaintally.wallet.book.Notes;
import io.chaintally.wallet.book.Settings;
import io.chaintally.wallet.ledger.ChainView;
import io.chaintally.wallet.report.Balance;
import io.chaintally.wallet.report.Breakdown;
import io.chaintally.wallet.report.Effect;
import io.chaintally.wallet.report.Effects;
import io.chaintally.wallet.report.Order;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that show or export a list. */
final class WalletReports {
  private WalletReports() {}

  static final class Sorting {
    @Option(
        names = "--sort",
        paramLabel = "KEY",
        split = ",",
        description = "Some of ${COMPLETION-CANDIDATES}. Default: as `set`, else time.")
    private @Nullable List<Order> keys;

    boolean isGiven() {
      return keys != null;
    }

    List<Order> keys(Settings settings) {
      return keys != null
          ? keys
          : settings.get(WalletSetup.SORT, Order[].class).map(List::of).orElse(List.of(Order.TIME));
    }
  }

  /** Which transactions, and in which order. */
  static final class Selection {
    @Option(
        names = "--since",
        converter = PricesCommand.Day.class,
        paramLabel = "DAY",
        description = "The first UTC day, as 2026-01-01.")
    private @Nullable LocalDate since;

    @Option(
        names = "--until",
        converter = PricesCommand.Day.class,
        paramLabel = "DAY",
        description = "The last UTC day.")
    private @Nullable LocalDate until;

    @Mixin private Sorting sorting = new Sorting();

    @Option(names = "--reverse", description = "Sort the other way round.")
    private boolean reverse;

    WalletListing list(
        WalletVisit visit, BiFunction<Effects, Notes, List<Effect>> which, boolean fees) {
      LocalDate first = requireNonNullElse(since, LocalDate.MIN);
      LocalDate last = requireNonNullElse(until, LocalDate.MAX);
      Usage.check(!first.isAfter(last), "--since is after --until");
      Range<LocalDate> days = Range.closed(first, last);
      Notes notes = visit.notebook().read();
      ChainView chain = visit.chain();
      Comparator<Effect> order = Order.by(sorting.keys(visit.book().settings()));
      List<Effect> effects =
          which.apply(new Effects(chain, visit.prices(chain), days), notes).stream()
              .sorted(reverse ? order.reversed() : order)
              .toList();
      return new WalletColumns(visit, notes).effects(effects, fees, chain);
    }
  }

  abstract static class Report extends WalletAction {
    @Option(
        names = "--format",
        paramLabel = "FORMAT",
        description = "table (the default), csv, json or jsonl.")
    private Table.Format format = Table.Format.TABLE;

    abstract WalletListing list(WalletVisit visit);

    @Override
    int run(WalletVisit visit) throws IOException {
      WalletListing listing = list(visit);
      listing.print(new Table(visit.out(), format));
      return listing.conclude(visit);
    }
  }

  @Command(name = "notes", description = "List the marks and descriptions.")
  static final class OfNotes extends Report {
    @Override
    WalletListing list(WalletVisit visit) {
      return notes(visit);
    }
  }

  @Command(name = "balance", description = "Show what you hold in all, or what one address holds.")
  static final class OfBalance extends Report {
    @Parameters(arity = "0..1", paramLabel = "ADDRESS", description = "Default: all that you own.")
    private @Nullable String address;

    @Override
    WalletListing list(WalletVisit visit) {
      Set<String> addresses = addresses(visit, address);
      ChainView chain = visit.chain();
      return new WalletColumns(visit, visit.notebook().read())
          .balances(Balance.sums(chain, addresses, visit.prices(chain)), false, chain);
    }
  }

  @Command(name = "addresses", description = "Show what each of your addresses holds.")
  static final class OfAddresses extends Report {
    @Override
    WalletListing list(WalletVisit visit) {
      return holdings(visit);
    }
  }

  @Command(name = "transactions", description = "List your transactions with their net effect.")
  static final class OfTransactions extends Report {
    @Parameters(arity = "0..1", paramLabel = "ADDRESS", description = "Default: all that you own.")
    private @Nullable String address;

    @Mixin private Selection selection = new Selection();

    @Override
    WalletListing list(WalletVisit visit) {
      return transactions(visit, selection, address);
    }
  }

  @Command(name = "neighbours", description = "List what went to or came from unmarked addresses.")
  static final class OfNeighbours extends Report {
    @Mixin private Selection selection = new Selection();

    @Override
    WalletListing list(WalletVisit visit) {
      return neighbours(visit, selection);
    }
  }

  @Command(name = "transaction", description = "Show one transaction, and its effect on you.")
  static final class OfTransaction extends Report {
    @Parameters(paramLabel = "HASH", description = "Any transaction of the network.")
    private String hash = "";

    @Override
    WalletListing list(WalletVisit visit) {
      String id = visit.hash(hash);
      Notes notes = visit.notebook().read();
      ChainView chain = visit.chain();
      return new WalletColumns(visit, notes)
          .breakdown(Breakdown.of(chain, id, notes.owned(), visit.prices(chain)), chain);
    }
  }

  @Command(name = "export", description = "Write a list as CSV, whole or not at all.")
  static final class Export extends WalletAction {
    enum What {
      TRANSACTIONS,
      NEIGHBOURS,
      ADDRESSES,
      NOTES;

      @Override
      public String toString() {
        return name().toLowerCase(Locale.ROOT);
      }
    }

    @Parameters(
        arity = "0..1",
        paramLabel = "LIST",
        description = "One of ${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}.")
    private What what = What.TRANSACTIONS;

    @Option(
        names = "--output",
        paramLabel = "FILE",
        description = "A file that only you can read. Default: standard output.")
    private @Nullable Path output;

    @Mixin private Selection selection = new Selection();

    @Override
    int run(WalletVisit visit) throws IOException {
      Usage.check(
          what == What.TRANSACTIONS
              || what == What.NEIGHBOURS
              || (selection.since == null && selection.until == null),
          "--since and --until are for transactions and neighbours");
      Usage.check(
          output == null || !Files.exists(output) || !Files.isSameFile(output, visit.desk().file()),
          "--output is the book itself");
      WalletListing listing =
          switch (what) {
            case TRANSACTIONS -> transactions(visit, selection, null);
            case NEIGHBOURS -> neighbours(visit, selection);
            case ADDRESSES -> holdings(visit);
            case NOTES -> notes(visit);
          };
      if (listing.conclude(visit) != DONE) {
        throw new Failure("The list is incomplete, so nothing was written", "Try again");
      }
      StringWriter csv = new StringWriter();
      listing.print(new Table(new PrintWriter(csv), Table.Format.CSV));
      if (output == null) {
        visit.out().print(csv);
      } else {
        PrivateFiles.writeBytes(output, csv.toString().getBytes(UTF_8));
      }
      return DONE;
    }
  }

  private static WalletListing notes(WalletVisit visit) {
    return new WalletColumns(visit, visit.notebook().read()).notes();
  }

  private static WalletListing holdings(WalletVisit visit) {
    Set<String> owned = addresses(visit, null);
    ChainView chain = visit.chain();
    return new WalletColumns(visit, visit.notebook().read())
        .balances(Balance.each(chain, owned, visit.prices(chain)), true, chain);
  }

  private static WalletListing transactions(
      WalletVisit visit, Selection selection, @Nullable String address) {
    Set<String> addresses = addresses(visit, address);
    return selection.list(visit, (effects, notes) -> effects.of(addresses), true);
  }

  private static WalletListing neighbours(WalletVisit visit, Selection selection) {
    addresses(visit, null);
    return selection.list(visit, Effects::neighbours, false);
  }

  @CanIgnoreReturnValue
  private static Set<String> addresses(WalletVisit visit, @Nullable String one) {
    Set<String> addresses =
        one == null ? visit.notebook().read().owned() : Set.of(visit.address(one));
    if (addresses.isEmpty()) {
      throw new Failure(
          "You own no address on " + visit.network(), "Mark one with `owned ADDRESS`");
    }
    return addresses;
  }
}
