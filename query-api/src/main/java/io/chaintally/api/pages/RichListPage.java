package io.chaintally.api.pages;

import static io.chaintally.api.pages.Figures.count;
import static io.chaintally.api.pages.Figures.grouped;
import static io.chaintally.api.pages.Figures.share;
import static io.chaintally.api.pages.Forms.changing;
import static io.chaintally.api.pages.Forms.controls;
import static io.chaintally.api.pages.Forms.entry;
import static io.chaintally.api.pages.Forms.formFor;
import static io.chaintally.api.pages.Forms.number;
import static io.chaintally.api.pages.Forms.suggesting;
import static io.chaintally.api.pages.Layout.heading;
import static io.chaintally.api.pages.Names.hash;
import static io.chaintally.api.pages.Parts.action;
import static io.chaintally.api.pages.Parts.all;
import static io.chaintally.api.pages.Parts.card;
import static io.chaintally.api.pages.Parts.empty;
import static io.chaintally.api.pages.Parts.link;
import static io.chaintally.api.pages.Parts.muted;
import static io.chaintally.api.pages.Parts.stat;
import static io.chaintally.api.pages.Parts.stats;
import static io.chaintally.api.pages.Parts.words;
import static io.chaintally.api.pages.Table.Style.FIGURE;
import static io.chaintally.api.pages.Table.Style.SLIM;
import static io.chaintally.api.pages.Table.Style.WHOLE;
import static io.chaintally.api.pages.Table.Style.WIDE;
import static j2html.TagCreator.bdi;
import static j2html.TagCreator.button;
import static j2html.TagCreator.div;
import static j2html.TagCreator.label;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;
import static j2html.TagCreator.th;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import io.chaintally.api.Content;
import io.chaintally.api.Holders.Holder;
import io.chaintally.api.Problem;
import io.chaintally.api.TokenInfo;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.Moment;
import j2html.tags.DomContent;
import j2html.tags.specialized.ThTag;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A token's holders at any block. */
final class RichListPage {
  private static final String TITLE = "Rich list";

  private final Visit visit;
  private final boolean ascending;

  private RichListPage(Visit visit) {
    this.visit = visit;
    ascending = visit.text("sort").equalsIgnoreCase("asc");
  }

  static View page(Visit visit) {
    return new RichListPage(visit).view();
  }

  private View view() {
    String id = visit.parameter("token");
    if (id == null) {
      List<TokenInfo> found = Suggestions.tokensWithBalances(visit, visit.text("search"));
      if (found.isEmpty()) {
        return withoutList(card(empty(TokensPage.noneFound(visit.text("search")))));
      }
      // A name is not unique, so the visitor has to choose between several.
      if (found.size() > 1 && visit.parameter("search") != null) {
        return withoutList(card(TokensPage.table(visit, this::linkTo).of(found, "")));
      }
      return new View.Redirect(linkTo(opening(found)));
    }
    Answer page;
    try {
      page = visit.ask("/tokens/{token}/holders").passing("sort", "by", "at", "from").page();
    } catch (Problem problem) {
      return withoutList(
          all(
              visit.refuse(problem),
              div(
                  action(
                      visit.here().with("at", null),
                      visit.worded("Start again at the newest block")))));
    }
    TokenInfo token = page.beside("token", TokenInfo.class);
    long height = page.beside("height", Long.class);
    return View.page(
        TITLE + " of " + Names.title(token),
        heading(
            words(bdi(Names.title(token)), text("rich list")),
            link(visit.to("tokens", token.id()), hash(token.id())),
            Download.menu(visit, token, height)),
        pickers(),
        Coverage.notice(token),
        totals(token, height),
        card(
            table(token)
                .of(page.list(Holder.class), visit.worded("Nobody is listed here at this block.")),
            visit.pager(page, jump(height))));
  }

  /** The native coin where any of its balances is known, and else the most held token. */
  private TokenInfo opening(List<TokenInfo> found) {
    if (visit.parameter("search") == null && "indexed".equals(visit.status().nativeBalances())) {
      TokenInfo coin = visit.token(ChainFormat.NATIVE);
      if (coin.knownHolders() > 0) {
        return coin;
      }
    }
    return found.get(0);
  }

  private Link linkTo(TokenInfo token) {
    return visit.here().with("search", null).with("token", token.id());
  }

  private View withoutList(DomContent content) {
    return View.page(
        TITLE, heading(TITLE, visit.worded("Who holds what, at any block")), pickers(), content);
  }

  private DomContent pickers() {
    Link here = visit.here();
    Link withoutToken = here.with("token", null).with("search", null);
    String at = visit.text("at");
    boolean isHeight = at.chars().allMatch(Character::isDigit);
    return controls(
        formFor(
            withoutToken,
            div(
                    span(label("Token").withFor("token")),
                    suggesting(
                        "token",
                        entry("search", "search", visit.parameter("search"))
                            .withPlaceholder("Choose by name, symbol or id"),
                        new Link(visit.to("holders", "suggestions").path(), withoutToken.query())))
                .withClass("field")),
        changing(here, visit.worded("At block"), number(isHeight ? at : null, "Newest"), "at"),
        changing(
            here,
            "At time (UTC)",
            entry("datetime-local", isHeight ? null : local(at)).withStep("1"),
            "at"));
  }

  /** As a date field takes it, or null if it is no time. */
  private static @Nullable LocalDateTime local(String at) {
    try {
      return Moment.parse(at) instanceof Moment.Time time
          ? LocalDateTime.ofInstant(time.value(), ZoneOffset.UTC).withNano(0)
          : null;
    } catch (IllegalArgumentException reportedByTheList) {
      return null;
    }
  }

  private DomContent totals(TokenInfo token, long height) {

    return stats(
        TokenStats.holders(token),
        TokenStats.supply(token),
        TokenStats.transfers(visit, token),
        stat("Addresses", count(visit.status().addresses()), "on the network to date"),
        stat(
            visit.worded("At block"),
            new Names(visit).block(height),
            visit.status().has().contains(Content.VOIDING)
                ? "as the node saw it then"
                : visit.isFinal(height) ? "final" : "not final yet"));
  }

  private Table<Holder> table(TokenInfo token) {
    Unit unit = Unit.of(token);
    Function<Holder, Link> opened =
        holder -> new Names(visit).addressLink(holder.address()).with("token", token.id());
    Table<Holder> table =
        new Table<Holder>("Holders")
            .column("#", holder -> muted(grouped(holder.rank())), FIGURE, SLIM)
            .column("Address", holder -> link(opened.apply(holder), hash(holder.address())), WHOLE)
            .column(
                sorting(unit.heading("Balance"), ""),
                holder -> unit.aligned(holder.balance()),
                FIGURE,
                WHOLE);
    if (visit.status().has().contains(Content.LOCKS)) {
      table
          .column(
              sorting("Unlocked", "unlocked"),
              holder -> unit.aligned(requireNonNull(holder.unlocked())),
              FIGURE,
              WHOLE,
              WIDE)
          .column(
              sorting("Locked", "locked"),
              holder -> unit.aligned(requireNonNull(holder.locked())),
              FIGURE,
              WHOLE);
    }
    return table.column("Share", holder -> share(holder.share()), FIGURE).opening(opened);
  }

  /** A heading that ranks by its column, or turns the list round if that is so already. */
  private ThTag sorting(String heading, String by) {
    Link ranked = visit.here().with("by", Strings.emptyToNull(by)).with("sort", null);
    if (!visit.text("by").replace("balance", "").equalsIgnoreCase(by)) {
      return th(link(ranked, bdi(heading)).withTitle("Show the largest first"));
    }
    return th(link(
                ranked.with("sort", ascending ? null : "asc"),
                bdi(heading),
                span(ascending ? " ↑" : " ↓").attr("aria-hidden", true))
            .withTitle(ascending ? "Show the largest first" : "Show the smallest first"))
        .attr("aria-sort", ascending ? "ascending" : "descending");
  }

  /** It keeps to the block that is shown. */
  private DomContent jump(long height) {
    return formFor(
            visit.here().with("at", height),
            number(visit.parameter("from"), "Skip holders")
                .withName("from")
                .attr("aria-label", "Holders to skip"),
            button("Skip"))
        .withClass("inline jump wide");
  }
}
