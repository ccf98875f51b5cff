package io.chaintally.api.pages;

import static io.chaintally.api.pages.Figures.count;
import static io.chaintally.api.pages.Figures.grouped;
import static io.chaintally.api.pages.Figures.moment;
import static io.chaintally.api.pages.Figures.when;
import static io.chaintally.api.pages.Layout.heading;
import static io.chaintally.api.pages.Names.hash;
import static io.chaintally.api.pages.Parts.action;
import static io.chaintally.api.pages.Parts.all;
import static io.chaintally.api.pages.Parts.card;
import static io.chaintally.api.pages.Parts.cardHeader;
import static io.chaintally.api.pages.Parts.link;
import static io.chaintally.api.pages.Parts.muted;
import static io.chaintally.api.pages.Parts.stat;
import static io.chaintally.api.pages.Parts.stats;
import static io.chaintally.api.pages.Parts.warning;
import static io.chaintally.api.pages.PointsPages.gain;
import static io.chaintally.api.pages.PointsPages.number;
import static io.chaintally.api.pages.Table.Style.FIGURE;
import static io.chaintally.api.pages.Table.Style.ROOMY;
import static io.chaintally.api.pages.Table.Style.WHOLE;
import static io.chaintally.api.pages.Table.Style.WIDE;
import static j2html.TagCreator.text;

import io.chaintally.api.Parameters;
import io.chaintally.api.points.Account;
import j2html.tags.DomContent;

/** An address's points, and how they arose. */
final class PointsAccountPage {
  private static final int PLACES_ABOVE = 5;

  private PointsAccountPage() {}

  static View page(Visit visit) {
    Parameters request = visit.request("cursor", "batch");
    Account account = visit.programmes().account(request);
    Account.ScoreAnswer answer = account.score();
    Account.Score score = answer.data();
    Account.Explanation parts = account.explanation().data();
    String programme = visit.text("programme");
    Link home = visit.to("points", programme);
    Long rank = score.rank();
    return View.page(
        "Points of " + score.account(),
        heading(
            text("Points in " + programme),
            hash(score.account()),
            action(
                home.with("from", rank == null ? null : Math.max(0, rank - 1 - PLACES_ABOVE)),
                "Leaderboard"),
            action(home.at("rules"), "Rules"),
            rank == null
                ? null
                : action(
                    Link.ROOT
                        .at("api", "v1", "points", programme, "addresses", score.account(), "proof")
                        .with("batch", answer.batch()),
                    "Merkle proof")),
        score.linkedTo() == null
            ? null
            : warning(
                "A linked address",
                "%s earns for %s.".formatted(score.address(), score.linkedTo())),
        stats(
            stat("Points", number(score.points()), "up to " + moment(answer.until())),
            stat(
                "Rank", rank == null ? muted("–") : count(rank), "of " + grouped(score.accounts())),
            stat("Gain", gain(score.gain()), "in batch " + grouped(answer.batch()))),
        positions(parts, !score.linked().isEmpty()),
        parts.referrals().isEmpty()
            ? null
            : referrals(visit, home, parts, account.referrals(request)),
        parts.corrections().isEmpty() ? null : corrections(parts));
  }

  private static DomContent positions(Account.Explanation parts, boolean hasLinks) {
    Table<Account.Earned> table =
        new Table<Account.Earned>("Positions")
            .column("Asset", each -> PointsPages.name(each.asset()));
    if (hasLinks) {
      table.column("Address", each -> hash(each.address()), WIDE);
    }
    table
        .column("Balance", each -> number(each.balance()), FIGURE, ROOMY)
        .column("Token days", each -> number(each.tokenDays()), FIGURE, WIDE)
        .column("Points", each -> number(each.points()), FIGURE)
        .column("Boost", each -> gain(each.boost()), FIGURE);
    return card(
        cardHeader("From holding", muted("Token days times the price and the multiplier")),
        table.of(parts.positions(), "This address has held nothing that earns points."));
  }

  private static DomContent referrals(
      Visit visit, Link home, Account.Explanation parts, Account.ReferralPage page) {
    Table<Account.ReferralLevel> levels =
        new Table<Account.ReferralLevel>("Levels")
            .column("Level", each -> count((long) each.level()))
            .column("Share", each -> text(PointsPages.percentage(each.rate())), FIGURE)
            .column("Accounts", each -> count(each.accounts()), FIGURE)
            .column("Points", each -> number(each.points()), FIGURE);
    Table<Account.Referee> referees =
        new Table<Account.Referee>("Referred accounts")
            .column(
                "Account",
                each -> link(home.at("addresses", each.account()), hash(each.account())),
                WHOLE)
            .column("Level", each -> count((long) each.level()), FIGURE)
            .column("Points", each -> number(each.points()), FIGURE);
    return all(
        card(cardHeader("From referrals"), levels.of(parts.referrals(), "")),
        card(
            cardHeader("Referred accounts"),
            referees.of(page.data(), "There are no more."),
            visit.pager(Answer.of(page))));
  }

  private static DomContent corrections(Account.Explanation parts) {
    Table<Account.Corrected> table =
        new Table<Account.Corrected>("Corrections")
            .column("Reason", each -> text(Untrusted.prose(each.reason())))
            .column("Time", each -> when(each.time()), WIDE)
            .column("Points", each -> gain(each.points()), FIGURE);
    return card(cardHeader("Corrections"), table.of(parts.corrections(), ""));
  }
}
