package io.chaintally.api.pages;

import static io.chaintally.api.pages.Figures.count;
import static io.chaintally.api.pages.Figures.grouped;
import static io.chaintally.api.pages.Layout.heading;
import static io.chaintally.api.pages.Names.hash;
import static io.chaintally.api.pages.Parts.action;
import static io.chaintally.api.pages.Parts.all;
import static io.chaintally.api.pages.Parts.card;
import static io.chaintally.api.pages.Parts.choice;
import static io.chaintally.api.pages.Parts.fact;
import static io.chaintally.api.pages.Parts.facts;
import static io.chaintally.api.pages.Parts.link;
import static io.chaintally.api.pages.Parts.muted;
import static io.chaintally.api.pages.Parts.stat;
import static io.chaintally.api.pages.Parts.stats;
import static io.chaintally.api.pages.Parts.tabs;
import static io.chaintally.api.pages.Parts.words;
import static j2html.TagCreator.header;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.chaintally.api.Balances.Balance;
import io.chaintally.api.Content;
import io.chaintally.api.TokenInfo;
import io.chaintally.api.explorer.Addresses.AddressInfo;
import io.chaintally.api.explorer.Charts.BalancePoint;
import io.chaintally.chains.ChainFormat;
import j2html.tags.DomContent;
import java.util.function.Function;

/** One address, whole or narrowed to one token. */
final class AddressPage {
  private static final String ROUTE = "/addresses/{address}";

  private final Visit visit;
  private final Names names;
  private final String address;
  private final boolean isNarrowed;

  /** The one that it is narrowed to, or else the native coin. */
  private final TokenInfo token;

  private AddressPage(Visit visit) {
    this.visit = visit;
    names = new Names(visit);
    address = visit.address();
    isNarrowed = visit.parameter("token") != null;
    token = visit.token(requireNonNullElse(visit.parameter("token"), ChainFormat.NATIVE));
  }

  static View overview(Visit visit) {
    return new AddressPage(visit).frame("", AddressPage::overviewContent);
  }

  static View transactions(Visit visit) {
    return new AddressPage(visit)
        .frame(
            "transactions",
            page -> card(page.activity().transactions(visit.ask(ROUTE + "/transactions").page())));
  }

  static View transfers(Visit visit) {
    return new AddressPage(visit)
        .frame(
            "transfers",
            page ->
                card(
                    page.activity()
                        .transfers(visit.ask(ROUTE + "/transfers").passing("token").page())));
  }

  static View nfts(Visit visit) {
    return new AddressPage(visit).frame("nfts", page -> new AddressLists(visit).nfts());
  }

  static View changes(Visit visit) {
    return new AddressPage(visit).frame("changes", page -> new AddressLists(visit).changes());
  }

  static View contract(Visit visit) {
    return new AddressPage(visit).frame("contract", page -> new ContractPage(visit).content());
  }

  private Activity activity() {
    return new Activity(visit, address);
  }

  private View frame(String tab, Function<AddressPage, DomContent> content) {
    AddressInfo info = visit.explores() ? visit.ask(ROUTE).get().one(AddressInfo.class) : null;
    String kind = info != null && Boolean.TRUE.equals(info.isContract()) ? "Contract" : "Address";
    return View.page(
        kind + " " + address,
        heading(
            text(kind),
            hash(address),
            info == null || info.token() == null
                ? null
                : action(visit.to("tokens", info.token().id()), "Token"),
            info == null || !info.isCollection()
                ? null
                : action(visit.to("nfts", address), "Collection"),
            visit.showsPoints()
                ? action(visit.to("points").with("address", address), "Points")
                : null,
            visit.shows(Content.STAKE)
                ? action(visit.to("stake", "accounts", address), "Stake")
                : null),
        isNarrowed ? narrowing() : null,
        isNarrowed ? Coverage.notice(token) : null,
        stats(balance(), info == null ? null : counts(info)),
        info == null ? null : origin(info),
        tabs(
            tab("", "Overview", tab),
            visit.shows(Content.TRANSACTIONS) && !isNarrowed
                ? tab("transactions", "Transactions", tab)
                : null,
            visit.explores() && (!isNarrowed || token.transfers() != null)
                ? tab("transfers", "Transfers", tab)
                : null,
            visit.shows(Content.NFTS) && !isNarrowed ? tab("nfts", "NFTs", tab) : null,
            isNarrowed ? null : tab("changes", "Balance changes", tab),
            visit.showsContracts()
                    && !isNarrowed
                    && (kind.equals("Contract") || tab.equals("contract"))
                ? tab("contract", "Contract", tab)
                : null),
        visit.mainly(() -> content.apply(this)));
  }

  private DomContent tab(String segment, String label, String current) {
    Link home = names.addressLink(address).with("token", isNarrowed ? token.id() : null);
    return choice(segment.isEmpty() ? home : home.at(segment), label, segment.equals(current));
  }

  private DomContent narrowing() {
    return card(
        header(
            span(
                words(
                    muted("Showing only"),
                    link(
                        visit.to("tokens", token.id()),
                        Names.label(token.name(), token.symbol(), "")))),
            link(names.addressLink(address), "Show all tokens")));
  }

  private DomContent balance() {
    Answer answer = visit.ask(ROUTE + "/balances").with("token", token.id()).get();
    Balance held = answer.list(Balance.class).get(0);
    Unit unit = Unit.of(token);
    String remark =
        held.reason() != null
            ? Untrusted.prose(held.reason())
            : held.pendingRewards() == null || held.pendingRewards().equals("0")
                ? visit.worded("at block ") + grouped(answer.beside("height", Long.class))
                : "and " + unit.plain(held.pendingRewards()) + " of pending rewards";
    return all(
        stat("Balance", unit.amount(held.balance()), remark),
        held.locked() == null
            ? null
            : stat("Locked", unit.amount(held.locked()), "of it cannot be spent yet"));
  }

  private DomContent counts(AddressInfo info) {
    String since =
        visit.worded("since block ") + grouped(requireNonNull(visit.status().startHeight()));
    if (info.firstHeight() == null) {
      return stat("First seen", muted("never"), since);
    }
    return all(
        info.transactions() == null
            ? null
            : stat("Transactions", count(info.transactions()), since),
        stat("First seen", names.block(info.firstHeight()), visit.worded("in this block")),
        stat("Last seen", names.block(info.lastHeight()), visit.worded("in this block")));
  }

  private DomContent origin(AddressInfo info) {
    if (info.creator() == null && info.delegate() == null) {
      return all();
    }
    return card(
        facts(
            fact("Created by", info.creator(), names::address),
            fact("Created in", info.creationTransaction(), names::transaction),
            fact("Runs the code of", info.delegate(), names::address)));
  }

  private DomContent overviewContent() {
    boolean isCharted =
        visit.explores() && token.hasBalances() && visit.parameter("cursor") == null;
    return all(
        isCharted ? visit.attempt(this::chart) : null,
        isNarrowed ? new AddressLists(visit).changes() : new AddressLists(visit).tokens());
  }

  private DomContent chart() {
    Series<BalancePoint> series =
        Series.of(
            visit.ask(ROUTE + "/chart").passing("token"), BalancePoint.class, BalancePoint::time);
    return series.levels(
        "Balance over time", Unit.of(token), BalancePoint::balance, series.intervals(visit));
  }
}
