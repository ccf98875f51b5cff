package io.chaintally.api.pages;

import static io.chaintally.api.pages.Figures.count;
import static io.chaintally.api.pages.Figures.grouped;
import static io.chaintally.api.pages.Figures.share;
import static io.chaintally.api.pages.Forms.changing;
import static io.chaintally.api.pages.Forms.controls;
import static io.chaintally.api.pages.Forms.entry;
import static io.chaintally.api.pages.Forms.field;
import static io.chaintally.api.pages.Forms.formFor;
import static io.chaintally.api.pages.Layout.heading;
import static io.chaintally.api.pages.Names.hash;
import static io.chaintally.api.pages.Parts.action;
import static io.chaintally.api.pages.Parts.all;
import static io.chaintally.api.pages.Parts.badge;
import static io.chaintally.api.pages.Parts.card;
import static io.chaintally.api.pages.Parts.cardHeader;
import static io.chaintally.api.pages.Parts.choice;
import static io.chaintally.api.pages.Parts.columns;
import static io.chaintally.api.pages.Parts.link;
import static io.chaintally.api.pages.Parts.muted;
import static io.chaintally.api.pages.Parts.stat;
import static io.chaintally.api.pages.Parts.stats;
import static io.chaintally.api.pages.Parts.tabs;
import static io.chaintally.api.pages.Parts.warning;
import static io.chaintally.api.pages.Parts.words;
import static io.chaintally.api.pages.Table.Style.FIGURE;
import static io.chaintally.api.pages.Table.Style.WIDE;
import static j2html.TagCreator.button;
import static j2html.TagCreator.text;

import io.chaintally.api.Content;
import io.chaintally.api.TokenInfo;
import io.chaintally.api.explorer.Charts.TokenPoint;
import io.chaintally.api.explorer.Distribution;
import io.chaintally.api.explorer.Movers;
import io.chaintally.api.pages.Parts.Tone;
import j2html.tags.DomContent;
import java.math.BigInteger;
import java.util.Set;
import java.util.function.Function;

/** One token: its activity, how it is spread, and who gains and loses it. */
final class TokenPage {
  private final Visit visit;
  private final TokenInfo token;
  private final Unit unit;

  private TokenPage(Visit visit) {
    this.visit = visit;
    token = visit.ask("/tokens/{token}").get().one(TokenInfo.class);
    unit = Unit.of(token);
  }

  static View activity(Visit visit) {
    return new TokenPage(visit).frame("Activity", TokenPage::activityContent);
  }

  static View distribution(Visit visit) {
    return new TokenPage(visit).frame("Distribution", TokenPage::distributionContent);
  }

  static View movers(Visit visit) {
    return new TokenPage(visit).frame("Movers", TokenPage::moversContent);
  }

  private View frame(String tab, Function<TokenPage, DomContent> content) {
    Link home = visit.to("tokens", token.id());
    String contract = token.contract();
    boolean isNft =
        Set.of("erc721", "erc1155").contains(token.standard()) && visit.shows(Content.NFTS);
    return View.page(
        Names.title(token),
        heading(
            words(
                Names.label(token.name(), token.symbol(), ""),
                badge(Names.standard(token.standard()), Tone.PLAIN)),
            hash(token.id()),
            contract == null ? null : action(new Names(visit).addressLink(contract), "Contract"),
            contract == null || !isNft ? null : action(visit.to("nfts", contract), "Collection"),
            action(visit.to("holders").with("token", token.id()), "Rich list")
                .withClass("button primary")),
        Coverage.notice(token),
        stats(
            TokenStats.holders(token),
            TokenStats.supply(token),
            TokenStats.transfers(visit, token),
            token.decimals() == null
                ? null
                : stat("Decimals", count(token.decimals()), "amounts are shown with them")),
        visit.explores()
            ? all(
                tabs(
                    choice(home, "Activity", tab.equals("Activity")),
                    choice(home.at("distribution"), "Distribution", tab.equals("Distribution")),
                    choice(home.at("movers"), "Movers", tab.equals("Movers"))),
                visit.mainly(() -> content.apply(this)))
            : null);
  }

  private DomContent activityContent() {
    return all(
        visit.parameter("cursor") == null ? visit.attempt(this::charts) : null,
        token.transfers() == null
            ? null
            : card(
                cardHeader("Transfers"),
                new Activity(visit).transfers(visit.ask("/tokens/{token}/transfers").page())));
  }

  private DomContent charts() {
    Series<TokenPoint> series =
        Series.of(visit.ask("/tokens/{token}/chart"), TokenPoint.class, TokenPoint::time);
    return columns(
        token.transfers() == null ? null : series.sums("Volume", unit, TokenPoint::volume),
        series.levels(
            "Holders over time", Unit.COUNT, TokenPoint::holders, series.intervals(visit)));
  }

  private DomContent distributionContent() {
    Answer answer = visit.ask("/tokens/{token}/distribution").passing("at").get();
    Distribution spread = answer.one(Distribution.class);
    Table<Distribution.Top> top =
        new Table<Distribution.Top>("Largest holders")
            .column("Holders", each -> text("Top " + grouped(each.holders())))
            .column(unit.heading("Balance"), each -> unit.aligned(each.balance()), FIGURE)
            .column("Share", each -> share(each.share()), FIGURE);
    Table<Distribution.Band> bands =
        new Table<Distribution.Band>("Holders by balance")
            .column(unit.heading("From"), each -> unit.number(each.min()))
            .column(
                "Below",
                each -> unit.number(new BigInteger(each.max()).add(BigInteger.ONE).toString()),
                WIDE)
            .column("Holders", each -> count(each.holders()), FIGURE)
            .column("Together", each -> unit.aligned(each.balance()), FIGURE, WIDE)
            .column("Share", each -> share(each.share()), FIGURE);
    String none = visit.worded("Nobody is known to hold it at this block.");
    return all(
        card(
            cardHeader(
                visit.worded("The largest holders at block ")
                    + grouped(answer.beside("height", Long.class)),
                changing(
                    visit.here(),
                    visit.worded("At block or date"),
                    entry("text", visit.parameter("at")).withPlaceholder("Newest"),
                    "at")),
            top.of(spread.top(), none)),
        card(cardHeader("Holders by balance"), bands.of(spread.bands(), none)));
  }

  private DomContent moversContent() {
    return all(
        controls(
            formFor(
                    visit.to("tokens", token.id(), "movers"),
                    field(
                        visit.worded("From block or date"),
                        entry("text", "first", visit.parameter("first")).withPlaceholder("Recent")),
                    field(
                        visit.worded("To block or date"),
                        entry("text", "last", visit.parameter("last")).withPlaceholder("Newest")),
                    button("Go"))
                .withClass("inline")),
        visit.mainly(
            () ->
                moversIn(
                    visit.ask("/tokens/{token}/movers").passing("first", "last", "limit").get())));
  }

  private DomContent moversIn(Answer answer) {
    Movers movers = answer.one(Movers.class);
    DomContent range =
        muted(
            visit
                .worded("From block %s to %s")
                .formatted(
                    grouped(answer.beside("first", Long.class)),
                    grouped(answer.beside("last", Long.class))));
    return all(
        movers.unknown() == 0
            ? null
            : warning(
                "Some addresses are left out",
                "The change of %s of them is not known.".formatted(grouped(movers.unknown()))),
        columns(
            card(
                cardHeader("Gainers", range),
                moversTable("Gainers").of(movers.gainers(), "No balance rose.")),
            card(
                cardHeader("Losers", range),
                moversTable("Losers").of(movers.losers(), "No balance fell."))));
  }

  private Table<Movers.Mover> moversTable(String label) {
    Unit bare = new Unit(null, token.decimals());
    Function<Movers.Mover, Link> opened =
        mover -> new Names(visit).addressLink(mover.address()).with("token", token.id());
    return new Table<Movers.Mover>(label)
        .column("Address", mover -> link(opened.apply(mover), hash(mover.address())))
        .column(unit.heading("Change"), mover -> bare.change(mover.change()), FIGURE)
        .column("Balance after", mover -> bare.amount(mover.after()), FIGURE, WIDE)
        .opening(opened);
  }
}
