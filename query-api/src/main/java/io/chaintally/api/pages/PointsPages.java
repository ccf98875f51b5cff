package io.chaintally.api.pages;

import static io.chaintally.api.pages.Figures.count;
import static io.chaintally.api.pages.Figures.grouped;
import static io.chaintally.api.pages.Figures.moment;
import static io.chaintally.api.pages.Figures.when;
import static io.chaintally.api.pages.Forms.changing;
import static io.chaintally.api.pages.Forms.controls;
import static io.chaintally.api.pages.Forms.entry;
import static io.chaintally.api.pages.Layout.heading;
import static io.chaintally.api.pages.Names.hash;
import static io.chaintally.api.pages.Parts.action;
import static io.chaintally.api.pages.Parts.all;
import static io.chaintally.api.pages.Parts.badge;
import static io.chaintally.api.pages.Parts.card;
import static io.chaintally.api.pages.Parts.cardHeader;
import static io.chaintally.api.pages.Parts.choice;
import static io.chaintally.api.pages.Parts.empty;
import static io.chaintally.api.pages.Parts.fact;
import static io.chaintally.api.pages.Parts.facts;
import static io.chaintally.api.pages.Parts.link;
import static io.chaintally.api.pages.Parts.muted;
import static io.chaintally.api.pages.Parts.stat;
import static io.chaintally.api.pages.Parts.stats;
import static io.chaintally.api.pages.Parts.tabs;
import static io.chaintally.api.pages.Parts.unknown;
import static io.chaintally.api.pages.Parts.warning;
import static io.chaintally.api.pages.Parts.words;
import static io.chaintally.api.pages.Table.Style.FIGURE;
import static io.chaintally.api.pages.Table.Style.ROOMY;
import static io.chaintally.api.pages.Table.Style.SLIM;
import static io.chaintally.api.pages.Table.Style.WHOLE;
import static io.chaintally.api.pages.Table.Style.WIDE;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.text;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import io.chaintally.api.Parameters;
import io.chaintally.api.points.Programmes;
import io.chaintally.api.points.Ranks;
import io.chaintally.points.Days;
import io.chaintally.points.batch.Batch;
import io.chaintally.points.batch.Rulebook;
import j2html.tags.DomContent;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A points programme: its leaderboard, its rules and its batches. Every network shows the same. */
final class PointsPages {
  private PointsPages() {}

  static View list(Visit visit) {
    List<Programmes.ProgrammeInfo> all = visit.programmes().list().data();
    Function<Programmes.ProgrammeInfo, Link> target =
        each -> visit.to("points", each.name()).with("address", visit.parameter("address"));
    if (all.size() == 1) {
      return new View.Redirect(target.apply(all.get(0)));
    }
    Table<Programmes.ProgrammeInfo> table =
        new Table<Programmes.ProgrammeInfo>("Programmes")
            .column("Programme", each -> link(target.apply(each), each.name()))
            .column("Starts", each -> when(each.rules().start()), WIDE)
            .column("Ends", each -> time(each.rules().end(), "open"), WIDE)
            .column(
                "Published up to",
                each -> time(each.published() == null ? null : each.published().until(), "not yet"))
            .opening(target);
    return View.page(
        "Points",
        heading("Points", "Programmes that reward holders over time"),
        card(table.of(all, "No programme has had a batch yet.")));
  }

  static View leaderboard(Visit visit) {
    Programmes.ProgrammeInfo programme = programme(visit);
    Link home = visit.to("points", programme.name());
    if (visit.parameter("address") != null) {
      return new View.Redirect(home.at("addresses", visit.text("address")));
    }
    if (programme.published() == null) {
      return frame(visit, programme, card(empty("No batch is published yet.")));
    }
    Parameters request = visit.request("cursor", "from", "batch");
    Ranks.RankPage page = new Ranks(visit.programmes().edition(request)).page(request);
    int decimals = programme.rules().decimals();
    Table<Ranks.Ranked> table =
        new Table<Ranks.Ranked>("Leaderboard")
            .column("Rank", each -> count(each.rank()), SLIM, FIGURE)
            .column(
                "Address",
                each -> link(home.at("addresses", each.address()), hash(each.address())),
                WHOLE)
            .column("Points", each -> aligned(each.points(), decimals), FIGURE)
            .column("In batch " + grouped(page.batch()), each -> gain(each.gain()), FIGURE, WIDE)
            .opening(each -> home.at("addresses", each.address()));
    return frame(
        visit,
        programme,
        controls(
            changing(
                home,
                "Look up an address",
                entry("text", null).withSize("44").attr("spellcheck", false),
                "address")),
        card(table.of(page.data(), "Nobody has points here."), visit.pager(Answer.of(page))));
  }

  static View rules(Visit visit) {
    Programmes.ProgrammeInfo programme = programme(visit);
    Rulebook rules = programme.rules();
    Table<Rulebook.AssetRule> assets =
        new Table<Rulebook.AssetRule>("Assets")
            .column("Asset", each -> name(each.name()))
            .column("What counts", each -> whatCounts(each))
            .column("Price", each -> text(each.price()), FIGURE)
            .column("Multiplier", asset -> each(asset.multipliers(), PointsPages::dated));
    Table<Rulebook.BoostRule> boosts =
        new Table<Rulebook.BoostRule>("Boosts")
            .column("Boost", each -> name(each.name()))
            .column(
                "For",
                each ->
                    words(
                        text(each.perItem() ? "each item of" : "holding"),
                        token(each.network(), each.token())))
            .column("Multiplier", each -> dated(each.multiplier()));
    List<String> rates = Lists.transform(rules.referralRates(), PointsPages::percentage);
    return frame(
        visit,
        programme,
        card(
            cardHeader(
                "Assets",
                muted("A token earns its price times its multiplier a day, by the second")),
            assets.of(rules.assets(), "")),
        rules.boosts().isEmpty()
            ? null
            : card(
                cardHeader("Boosts", muted("They add up, to at most ×" + rules.boostCap())),
                boosts.of(rules.boosts(), "")),
        rates.isEmpty()
            ? null
            : card(
                cardHeader("Referrals", muted("Paid on top, once the referrer has passed KYC")),
                facts(
                    fact(
                        "First level",
                        text(rates.get(0) + " of what the accounts that you referred earn")),
                    fact(
                        "Second level",
                        text(rates.get(1) + " of what those that they referred earn")))));
  }

  static View batches(Visit visit) {
    Programmes.ProgrammeInfo programme = programme(visit);
    Programmes.BatchPage page = visit.programmes().batches(visit.request("cursor"));
    Batch newest = requireNonNullElse(programme.pending(), programme.published());
    Table<Batch.SourceState> sources =
        new Table<Batch.SourceState>("Sources")
            .column("Source", each -> name(each.name()))
            .column("State", each -> state(each.state()))
            .column(
                "Addresses",
                each -> each.addresses() == null ? muted("–") : count(each.addresses()),
                FIGURE);
    Table<Batch> batches =
        new Table<Batch>("Batches")
            .column("Batch", each -> count((long) each.number()), SLIM, FIGURE)
            .column("Up to", each -> when(each.until()))
            .column("State", each -> state(each.state()))
            .column(
                "Accounts", each -> total(each, totals -> count(totals.accounts())), FIGURE, WIDE)
            .column("Points", each -> total(each, totals -> number(totals.points())), FIGURE, WIDE)
            .column(
                "Merkle root",
                each -> total(each, totals -> hash(requireNonNullElse(totals.merkleRoot(), "–"))),
                ROOMY);
    return frame(
        visit,
        programme,
        newest.problem() == null
            ? null
            : warning(
                "Batch %s %s"
                    .formatted(
                        grouped(newest.number()),
                        newest.state() == Batch.State.WAITING
                            ? "waits for its sources"
                            : "is not published"),
                Untrusted.prose(newest.problem())),
        card(
            cardHeader("Sources of batch " + grouped(newest.number())),
            sources.of(newest.sources(), "None has begun.")),
        card(
            cardHeader("Batches"),
            batches.of(page.data(), "There are no more."),
            visit.pager(Answer.of(page))));
  }

  static DomContent number(String decimal) {
    BigDecimal value = new BigDecimal(decimal);
    DomContent size =
        new Unit(null, (long) value.scale()).number(value.unscaledValue().abs().toString());
    return value.signum() < 0 ? all(text("−"), size) : size;
  }

  static DomContent gain(@Nullable String decimal) {
    BigDecimal value = decimal == null ? null : new BigDecimal(decimal);
    return value == null
        ? unknown()
        : new Unit(null, (long) value.scale()).change(value.unscaledValue().toString());
  }

  /** An asset's own, or one that is made of its ids. */
  static DomContent name(String asset) {
    return asset.matches("\\S+:\\S{16,}.*") ? hash(asset) : text(Untrusted.line(asset));
  }

  static String percentage(String rate) {
    return Days.plain(new BigDecimal(rate).movePointRight(2)) + "%";
  }

  private static DomContent aligned(String decimal, int decimals) {
    BigDecimal value = new BigDecimal(decimal).setScale(decimals, RoundingMode.DOWN);
    return new Unit(null, (long) decimals).aligned(value.unscaledValue().toString());
  }

  private static Programmes.ProgrammeInfo programme(Visit visit) {
    return visit.programmes().one(visit.request()).data();
  }

  private static View frame(
      Visit visit, Programmes.ProgrammeInfo programme, @Nullable DomContent... contents) {
    Link home = visit.to("points", programme.name());
    Rulebook rules = programme.rules();
    Batch batch = programme.published();
    Batch.Totals totals = batch == null ? null : batch.totals();
    Predicate<String> isShown = tab -> visit.here().path().equals(home.at(tab).path());
    return View.page(
        "Points of " + programme.name(),
        heading(
            programme.name(),
            "Points from "
                + moment(rules.start())
                + (rules.end() == null ? "" : " to " + moment(rules.end())),
            action(Link.ROOT.at("api", "v1", "points", programme.name()), "JSON")),
        batch == null || totals == null
            ? null
            : stats(
                stat("Points", number(totals.points()), "of all accounts"),
                stat("Accounts", count(totals.accounts()), "with points"),
                stat("Batch", count((long) batch.number()), "up to " + moment(batch.until()))),
        tabs(
            choice(home, "Leaderboard", !isShown.test("rules") && !isShown.test("batches")),
            choice(home.at("rules"), "Rules", isShown.test("rules")),
            choice(home.at("batches"), "Batches", isShown.test("batches"))),
        all(contents));
  }

  private static DomContent whatCounts(Rulebook.AssetRule asset) {
    if (asset.network() == null || asset.token() == null) {
      return text("Listed positions");
    }
    return all(
        div(words(token(asset.network(), asset.token()), muted("on " + asset.network()))),
        asset.contract() == null ? null : div(words(muted("deposited in"), hash(asset.contract()))),
        asset.underlying() == null
            ? null
            : div(words(muted("as a share of"), token(asset.network(), asset.underlying()))));
  }

  private static DomContent token(String network, String id) {
    return link(Link.ROOT.at(network, "tokens", id), hash(id));
  }

  private static DomContent dated(Rulebook.DatedMultiplier dated) {
    return div(
        words(
            text("×" + dated.multiplier()),
            muted(
                "from "
                    + moment(dated.from())
                    + (dated.to() == null ? "" : " to " + moment(dated.to())))));
  }

  private static DomContent time(@Nullable String time, String absent) {
    return time == null ? muted(absent) : when(time);
  }

  private static DomContent total(Batch batch, Function<Batch.Totals, DomContent> shown) {
    return batch.totals() == null ? muted("–") : shown.apply(batch.totals());
  }

  private static DomContent state(Batch.State state) {
    return badge(
        state.toString(),
        switch (state) {
          case DONE, PUBLISHED -> Parts.Tone.SUCCESS;
          case READY, RUNNING -> Parts.Tone.PLAIN;
          case WAITING -> Parts.Tone.WARNING;
          case REFUSED, FAILED -> Parts.Tone.ERROR;
        });
  }
}
