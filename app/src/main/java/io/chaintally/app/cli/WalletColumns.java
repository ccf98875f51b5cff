package io.chaintally.app.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.chaintally.chains.ChainFormat;
import io.chaintally.wallet.book.Note;
import io.chaintally.wallet.book.Notes;
import io.chaintally.wallet.book.Subject;
import io.chaintally.wallet.ledger.Asset;
import io.chaintally.wallet.ledger.ChainView;
import io.chaintally.wallet.ledger.Transaction;
import io.chaintally.wallet.report.Balance;
import io.chaintally.wallet.report.Breakdown;
import io.chaintally.wallet.report.Effect;
import io.chaintally.wallet.report.Worth;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The columns of the wallet's lists: exact ones for programs, and fewer for people. */
final class WalletColumns {
  private static final int OTHERS_SHOWN = 2;
  private static final int ID_END = 6;
  private static final DateTimeFormatter MINUTE =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT).withZone(ZoneOffset.UTC);

  private static final class Columns<T> {
    private final List<String> names = new ArrayList<>();
    private final List<Function<T, @Nullable Object>> cells = new ArrayList<>();

    void add(String name, Function<T, @Nullable Object> cell) {
      names.add(name);
      cells.add(cell);
    }

    Iterable<List<@Nullable Object>> of(List<T> rows) {
      return Iterables.transform(
          rows,
          row -> {
            List<@Nullable Object> line = new ArrayList<>();
            cells.forEach(cell -> line.add(cell.apply(row)));
            return line;
          });
    }
  }

  private final Notes notes;
  private final @Nullable String currency;
  private final Set<Subject> shown;

  WalletColumns(WalletVisit visit, Notes notes) {
    this.notes = notes;
    currency = visit.currency();
    shown = visit.desk().shown();
  }

  WalletListing notes() {
    List<Subject> rows = new ArrayList<>();
    notes.addresses().forEach(address -> rows.add(new Subject(address, true)));
    notes.transactions().forEach(hash -> rows.add(new Subject(hash, false)));
    Columns<Subject> both = new Columns<>();
    both.add("subject", Subject::id);
    both.add("ownership", row -> row.isAddress() ? notes.ownership(row.id()) : null);
    both.add(
        "description",
        row -> notes.find(Note.descriptionOf(row), row.id()).map(Note::value).orElse(null));
    return listing(rows, both, both, List.of(), List.of(), null);
  }

  WalletListing balances(List<Balance> rows, boolean byAddress, ChainView chain) {
    Columns<Balance> exact = new Columns<>();
    Columns<Balance> table = new Columns<>();
    if (byAddress) {
      for (Columns<Balance> columns : List.of(exact, table)) {
        columns.add("address", Balance::address);
        columns.add("description", row -> notes.ofAddress(requireNonNull(row.address())));
      }
    }
    addWorth(exact, table, "balance", Balance::worth);
    table.add("token", row -> row.worth().asset().id());
    exact.add("note", Balance::note);
    table.add("note", row -> Strings.nullToEmpty(row.note()));
    List<String> total = value("Value", Lists.transform(rows, Balance::worth), chain);
    return listing(rows, exact, table, List.of(), total, chain);
  }

  WalletListing effects(List<Effect> rows, boolean fees, ChainView chain) {
    Columns<Effect> exact = new Columns<>();
    Columns<Effect> table = new Columns<>();
    exact.add("time", row -> Instant.ofEpochSecond(row.time()));
    exact.add("height", Effect::height);
    exact.add("transaction", Effect::transaction);
    table.add("time (UTC)", row -> MINUTE.format(Instant.ofEpochSecond(row.time())));
    table.add("transaction", row -> shown(row.transaction(), false));
    addWorth(exact, table, "change", Effect::change);
    if (fees) {
      exact.add("fee", Effect::fee);
      exact.add("feeAmount", row -> plain(row.change().asset().whole(row.fee())));
      table.add("of it fee", row -> readable(row.change().asset(), row.fee()));
    }
    exact.add("others", row -> String.join(" ", row.others()));
    exact.add("description", this::description);
    exact.add("note", Effect::note);
    table.add(
        "description",
        row ->
            Joiner.on(' ')
                .skipNulls()
                .join(description(row), row.note() == null ? null : "(" + row.note() + ")"));
    table.add(fees ? "with" : "unmarked", row -> others(row.others()));
    List<String> total = value("Net value", Lists.transform(rows, Effect::change), chain);
    return listing(rows, exact, table, List.of(), total, chain);
  }

  WalletListing breakdown(Breakdown whole, ChainView chain) {
    List<Breakdown.Line> rows = new ArrayList<>(whole.lines());
    whole
        .effects()
        .forEach(one -> rows.add(new Breakdown.Line("net effect", null, null, one.change())));
    Columns<Breakdown.Line> exact = new Columns<>();
    Columns<Breakdown.Line> table = new Columns<>();
    exact.add("kind", Breakdown.Line::kind);
    exact.add("from", Breakdown.Line::from);
    exact.add("to", Breakdown.Line::to);
    table.add("kind", Breakdown.Line::kind);
    addWorth(exact, table, "baseUnits", Breakdown.Line::worth);
    table.add(
        "addresses",
        row -> Joiner.on(" -> ").skipNulls().join(marked(row.from()), marked(row.to())));
    Transaction one = whole.transaction();
    List<String> above = new ArrayList<>();
    above.add(
        Joiner.on(": ")
            .skipNulls()
            .join(shown(one.hash(), false), notes.ofTransaction(one.hash())));
    above.add(
        one.time() == null
            ? "In no block yet, so it counts in no list."
            : "%s height %d, on %s."
                .formatted(
                    one.failed() ? "Failed or voided at" : "At",
                    one.height(),
                    Instant.ofEpochSecond(one.time())));
    List<String> below =
        whole.effects().isEmpty() ? List.of("It moves nothing of yours.") : List.of();
    return listing(rows, exact, table, above, below, chain);
  }

  private <T> void addWorth(
      Columns<T> exact, Columns<T> table, String name, Function<T, Worth> worth) {
    exact.add("token", row -> worth.apply(row).asset().id());
    exact.add("symbol", row -> worth.apply(row).asset().symbol());
    exact.add(name, row -> worth.apply(row).amount());
    exact.add("amount", row -> plain(worth.apply(row).whole()));
    exact.add("price", row -> worth.apply(row).price());
    exact.add("value", row -> plain(worth.apply(row).value()));
    exact.add("currency", row -> currency);
    table.add("amount", row -> readable(worth.apply(row).asset(), worth.apply(row).amount()));
    table.add("asset", row -> name(worth.apply(row).asset()));
    if (currency != null) {
      table.add(currency, row -> money(worth.apply(row).value()));
    }
  }

  /** A sum that lacks a part says so. */
  private List<String> value(String title, List<Worth> rows, ChainView chain) {
    if (currency == null || rows.isEmpty()) {
      return List.of();
    }
    List<BigDecimal> known = rows.stream().map(Worth::value).filter(Objects::nonNull).toList();
    if (known.isEmpty()) {
      return List.of("%s: no row has a price in %s.".formatted(title, currency));
    }
    return List.of(
        "%s%s: %s %s%s"
            .formatted(
                title,
                chain.findings().isComplete() ? "" : " of this incomplete list",
                money(known.stream().reduce(BigDecimal.ZERO, BigDecimal::add)),
                currency,
                known.size() == rows.size()
                    ? ""
                    : ", from the %d of %d rows that have one"
                        .formatted(known.size(), rows.size())));
  }

  private @Nullable String description(Effect row) {
    return row.transaction() == null ? null : notes.ofTransaction(row.transaction());
  }

  private String others(List<String> addresses) {
    String first =
        addresses.stream()
            .limit(OTHERS_SHOWN)
            .map(one -> requireNonNullElse(notes.ofAddress(one), shown(one, true)))
            .collect(Collectors.joining(", "));
    int more = addresses.size() - OTHERS_SHOWN;
    return more > 0 ? first + " and " + more + " more" : first;
  }

  private @Nullable String marked(@Nullable String address) {
    return address == null
        ? null
        : "%s (%s)"
            .formatted(
                shown(address, true),
                Joiner.on(": ")
                    .skipNulls()
                    .join(notes.ownership(address), notes.ofAddress(address)));
  }

  private @Nullable String shown(@Nullable String id, boolean isAddress) {
    if (id != null) {
      shown.add(new Subject(id, isAddress));
    }
    return id;
  }

  /** Anyone can copy a symbol, so a token shows the end of its id too. */
  private static String name(Asset asset) {
    String id = asset.id();
    String name = Ascii.truncate(requireNonNullElse(asset.symbol(), "token"), 12, "...");
    if (!id.equals(ChainFormat.NATIVE)) {
      name += " #" + id.substring(Math.max(0, id.length() - ID_END));
    } else if (asset.symbol() == null) {
      name = "coin";
    }
    return asset.decimals() == null ? name + " (base units)" : name;
  }

  private static @Nullable Object readable(Asset asset, @Nullable BigInteger amount) {
    return asset.decimals() == null ? amount : asset.whole(amount);
  }

  private static @Nullable BigDecimal plain(@Nullable BigDecimal number) {
    return number == null ? null : number.stripTrailingZeros();
  }

  private static @Nullable BigDecimal money(@Nullable BigDecimal value) {
    return value == null ? null : value.setScale(2, RoundingMode.HALF_UP);
  }

  private static <T> WalletListing listing(
      List<T> rows,
      Columns<T> exact,
      Columns<T> table,
      List<String> above,
      List<String> below,
      @Nullable ChainView chain) {
    return new WalletListing(
        exact.names, exact.of(rows), table.names, table.of(rows), above, below, chain);
  }
}
