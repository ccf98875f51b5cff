package io.chaintally.api.pages;

import static io.chaintally.api.pages.Figures.grouped;
import static io.chaintally.api.pages.Forms.entry;
import static io.chaintally.api.pages.Forms.formFor;
import static io.chaintally.api.pages.Forms.suggesting;
import static io.chaintally.api.pages.Parts.all;
import static io.chaintally.api.pages.Parts.badge;
import static io.chaintally.api.pages.Parts.choice;
import static io.chaintally.api.pages.Parts.error;
import static io.chaintally.api.pages.Parts.link;
import static io.chaintally.api.pages.Parts.menu;
import static io.chaintally.api.pages.Parts.warning;
import static j2html.TagCreator.a;
import static j2html.TagCreator.body;
import static j2html.TagCreator.button;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.filter;
import static j2html.TagCreator.footer;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.head;
import static j2html.TagCreator.header;
import static j2html.TagCreator.html;
import static j2html.TagCreator.img;
import static j2html.TagCreator.meta;
import static j2html.TagCreator.nav;
import static j2html.TagCreator.script;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;
import static j2html.TagCreator.title;

import io.chaintally.api.Content;
import io.chaintally.api.Feature;
import io.chaintally.api.Problem;
import io.chaintally.api.Status;
import io.chaintally.api.pages.Parts.Tone;
import j2html.TagCreator;
import j2html.tags.DomContent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The frame around every page. */
record Layout(Site site, Assets assets) {
  private record Section(String label, Link link, boolean isOffered) {}

  /** The second line is cut by no width, so it is the place for a whole address or hash. */
  static DomContent heading(DomContent title, DomContent remark, @Nullable DomContent... actions) {
    return div(div(h1(title), div(remark)), div(all(actions)).withClass("actions"))
        .withClass("heading");
  }

  static DomContent heading(String title, String remark, @Nullable DomContent... actions) {
    return heading(text(title), text(remark), actions);
  }

  static DomContent notice(Problem problem) {
    String detail = Untrusted.prose(String.valueOf(problem.getMessage()));
    return switch (problem.status()) {
      case UNPROCESSABLE_CONTENT -> warning("The index cannot answer this", detail);
      case NOT_FOUND -> error("Not found", detail);
      case BAD_REQUEST -> error("That request is not valid", detail);
      case CONFLICT -> error("The chain has changed", detail);

      default -> error("No answer just now", detail);
    };
  }

  /** For a request that names no network that can be read. */
  String bare(View.Page page) {
    return document(
        page.title(),
        div(brand(Link.ROOT.at("")), themeButton()).withClass("bar"),
        page.content(),
        all());
  }

  String around(View.Page page, Visit visit, List<String> networks) {
    Status status = visit.status();
    return document(
        page.title() + " · " + status.network(),
        all(
            div(brand(visit.to()), switcher(status, networks), search(visit), themeButton())
                .withClass("bar"),
            sections(visit)),
        all(part("problems", problems(status)), page.content()),
        footer(
            span("Times are in UTC. What the index does not know is shown as unknown."),
            status.heights().meaning() == null ? all() : span(status.heights().meaning()),
            visit.api().serves(Feature.DOCS) ? link(Link.ROOT.at("docs"), "API") : all(),
            link(visit.apiLink("status"), "Status")));
  }

  /** A part of a page that the live script replaces. */
  static DomContent part(String name, DomContent content) {
    return div(content).withClass("part").withData("part", name);
  }

  static DomContent problems(Status status) {
    return status.ready()
        ? all()
        : warning(
            status.indexedHeight() == null
                ? "Nothing is indexed yet"
                : "The index is not up to date: pages show %s ".formatted(status.heights().unit())
                    + grouped(status.indexedHeight()),
            String.join(" ", status.problems()));
  }

  private String document(String title, DomContent top, DomContent content, DomContent bottom) {
    return TagCreator.document(
        html(
                head(
                    meta().withCharset("utf-8"),
                    meta().withName("viewport").withContent("width=device-width, initial-scale=1"),
                    title(title + " · " + site.name()),
                    TagCreator.link().withRel("icon").withHref(assets.logo.url()),
                    TagCreator.link().withRel("stylesheet").withHref(assets.style.url()),
                    script().withSrc(assets.theme.url()),
                    script().withType("module").withSrc(assets.script.url())),
                body(
                    a("Skip to the content").withHref("#content").withClass("skip"),
                    header(top).withClass("top"),
                    TagCreator.main(content).withId("content").withTabindex(-1),
                    bottom))
            .withLang("en"));
  }

  private DomContent brand(Link home) {
    return link(
            home,
            img().withSrc(assets.logo.url()).withAlt("").withClass("on-light"),
            img().withSrc(assets.darkLogo.url()).withAlt("").withClass("on-dark"),
            text(site.name()))
        .withClass("brand");
  }

  private static DomContent themeButton() {
    return button()
        .withClass("theme")
        .withTitle("Light or dark")
        .attr("aria-label", "Light or dark");
  }

  private static DomContent switcher(Status status, List<String> networks) {
    if (networks.size() == 1) {
      return badge(status.network(), Tone.PLAIN);
    }
    return menu(
        status.network(),
        nav(each(networks, name -> choice(Link.ROOT.at(name), name, name.equals(status.network()))))
            .withClass("popup")
            .attr("aria-label", "Networks"));
  }

  private static DomContent search(Visit visit) {
    if (!visit.explores()) {
      return all();
    }
    return formFor(
            visit.to("search"),
            suggesting(
                "search",
                entry("search", "q", visit.parameter("q"))
                    .withPlaceholder(visit.worded("Search by address, hash, block or token"))
                    .attr("aria-label", "Search"),
                visit.to("search", "suggestions")))
        .attr("role", "search");
  }

  private static DomContent sections(Visit visit) {
    List<Section> sections =
        List.of(
            new Section("Rich list", visit.to("holders"), true),
            new Section("Stake", visit.to("stake"), visit.shows(Content.STAKE)),
            new Section("Points", visit.to("points"), visit.showsPoints()),
            new Section("Tokens", visit.to("tokens"), true),
            new Section("NFTs", visit.to("nfts"), visit.shows(Content.NFTS)),
            new Section(visit.worded("Blocks"), visit.to("blocks"), visit.explores()),
            new Section(
                "Transactions", visit.to("transactions"), visit.shows(Content.TRANSACTIONS)),
            new Section("Charts", visit.to("charts"), visit.shows(Content.TRANSACTIONS)),
            new Section("Faucet", visit.to("faucet"), visit.showsFaucet()));
    String path = visit.here().path();
    return nav(
            choice(visit.to(), "Overview", path.equals(visit.to().path())),
            each(
                filter(sections, Section::isOffered),
                each -> choice(each.link(), each.label(), path.startsWith(each.link().path()))))
        .withClass("sections")
        .attr("aria-label", "Sections");
  }
}
