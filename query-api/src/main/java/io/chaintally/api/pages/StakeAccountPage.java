package io.chaintally.api.pages;

import static io.chaintally.api.pages.Figures.count;
import static io.chaintally.api.pages.Figures.grouped;
import static io.chaintally.api.pages.Figures.percent;
import static io.chaintally.api.pages.Figures.share;
import static io.chaintally.api.pages.Layout.heading;
import static io.chaintally.api.pages.Names.hash;
import static io.chaintally.api.pages.Parts.action;
import static io.chaintally.api.pages.Parts.all;
import static io.chaintally.api.pages.Parts.badge;
import static io.chaintally.api.pages.Parts.card;
import static io.chaintally.api.pages.Parts.cardHeader;
import static io.chaintally.api.pages.Parts.muted;
import static io.chaintally.api.pages.Parts.stat;
import static io.chaintally.api.pages.Parts.stats;
import static io.chaintally.api.pages.Parts.words;
import static io.chaintally.api.pages.Table.Style.FIGURE;
import static io.chaintally.api.pages.Table.Style.WHOLE;
import static j2html.TagCreator.text;

import io.chaintally.api.Stake;
import io.chaintally.api.pages.Parts.Tone;
import io.chaintally.schemas.Voting;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** One account's stake, and how it changed. */
final class StakeAccountPage {
  private static final String HISTORY = "/stake/accounts/{address}/history";
  private static final int CHARTED_CHANGES = 200;

  private StakeAccountPage() {}

  static View page(Visit visit) {
    Stake.Account account =
        visit.ask("/stake/accounts/{address}").passing("round").get().one(Stake.Account.class);
    Unit coin = StakePages.coin(visit);
    Answer page = visit.ask(HISTORY).passing("round").page();
    Table<Stake.Change> changes =
        new Table<Stake.Change>("Changes of stake")
            .column("From round", change -> count(change.round()))
            .column(coin.heading("Stake"), change -> coin.aligned(change.stake()), FIGURE, WHOLE)
            .column("Share then", change -> share(change.fraction()), FIGURE);
    return View.page(
        "Stake of " + account.address(),
        heading(
            words(
                text("Account"),
                account.stake().equals("0")
                    ? badge("does not vote", Tone.PLAIN)
                    : badge("votes", Tone.SUCCESS)),
            hash(account.address()),
            action(new Names(visit).addressLink(account.address()), "Balances and transactions")),
        stats(
            stat(
                "Stake",
                coin.amount(account.stake()),
                "in voting round " + grouped(account.round())),
            stat("Share", text(percent(account.fraction())), "of the online stake"),
            account.voteFirst() == null
                ? null
                : stat("Key starts", count(account.voteFirst()), "its first round"),
            account.voteLast() == null
                ? null
                : stat("Key ends", count(account.voteLast()), "its last round")),
        visit.attempt(() -> chart(visit, account, coin)),
        card(
            cardHeader("History", muted("Stake is known " + Voting.LAG + " rounds ahead")),
            changes.of(
                page.list(Stake.Change.class), "This account had no stake in the known rounds."),
            visit.pager(page)));
  }

  private static DomContent chart(Visit visit, Stake.Account account, Unit coin) {
    List<Stake.Change> changes =
        visit
            .ask(HISTORY)
            .with("round", account.round())
            .first(CHARTED_CHANGES)
            .list(Stake.Change.class);
    if (changes.isEmpty()) {
      return all();
    }
    SortedMap<Long, String> stakes = new TreeMap<>(Map.of(account.round(), account.stake()));
    changes.forEach(change -> stakes.put(change.round(), change.stake()));
    List<Chart.Point> points = new ArrayList<>();
    stakes.forEach(
        (round, stake) -> points.add(new Chart.Point(round, "Round " + grouped(round), stake)));
    String title = "Stake over time";
    return card(cardHeader(title), Chart.ofLevels(title, points, coin));
  }
}
