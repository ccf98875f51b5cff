package io.chaintally.api.pages;

import static j2html.TagCreator.a;
import static j2html.TagCreator.dd;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.dl;
import static j2html.TagCreator.dt;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.header;
import static j2html.TagCreator.nav;
import static j2html.TagCreator.p;
import static j2html.TagCreator.section;
import static j2html.TagCreator.span;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.text;

import j2html.tags.DomContent;
import j2html.tags.specialized.ATag;
import j2html.tags.specialized.SectionTag;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The building blocks of pages. Where content may be null, null leaves it out. */
final class Parts {
  /** How a badge is coloured. */
  enum Tone {
    PLAIN,
    SUCCESS,
    WARNING,
    ERROR
  }

  private Parts() {}

  static DomContent all(@Nullable DomContent... contents) {
    return each(Stream.of(contents).filter(Objects::nonNull));
  }

  /** With a space between each two. */
  static DomContent words(@Nullable DomContent... contents) {
    return each(
        Stream.of(contents)
            .filter(Objects::nonNull)
            .flatMap(content -> Stream.of(text(" "), content))
            .skip(1));
  }

  static SectionTag card(@Nullable DomContent... contents) {
    return section(all(contents)).withClass("card");
  }

  static DomContent cardHeader(String title, @Nullable DomContent... beside) {
    return header(h2(title), all(beside));
  }

  static DomContent columns(@Nullable DomContent... cards) {
    return div(all(cards)).withClass("columns");
  }

  static DomContent stats(@Nullable DomContent... stats) {
    return dl(all(stats)).withClass("card stats");
  }

  static DomContent stat(String label, DomContent value, String remark) {
    return div(dt(label), dd(value), dd(remark));
  }

  static DomContent facts(@Nullable DomContent... facts) {
    return dl(all(facts)).withClass("facts");
  }

  /** A line of {@link #facts}, or none if the chain has no such value. */
  static <T> DomContent fact(String label, @Nullable T value, Function<T, DomContent> shown) {
    return value == null ? all() : fact(label, shown.apply(value));
  }

  static DomContent fact(String label, DomContent value) {
    return div(dt(label), dd(value));
  }

  static DomContent badge(String text, Tone tone) {
    return span(text).withClass("badge " + tone.name().toLowerCase(Locale.ROOT));
  }

  static DomContent muted(String text) {
    return span(text).withClass("muted");
  }

  static DomContent unknown() {
    return muted("unknown");
  }

  static DomContent empty(String text) {
    return p(text).withClass("empty");
  }

  static DomContent warning(String title, String text) {
    return div(strong(title), text(text)).withClass("notice").attr("role", "note");
  }

  static DomContent error(String title, String text) {
    return div(strong(title), text(text)).withClass("notice error").attr("role", "alert");
  }

  static ATag link(Link target, DomContent... contents) {
    return a(contents).withHref(target.toString());
  }

  static ATag link(Link target, String label) {
    return link(target, text(label));
  }

  /** A link that looks like a button. */
  static ATag action(Link target, String label) {
    return link(target, label).withClass("button");
  }

  /** One of several links, of which one leads to what is shown. */
  static ATag choice(Link target, String label, boolean isCurrent) {
    return link(target, label).condAttr(isCurrent, "aria-current", "page");
  }

  static DomContent tabs(@Nullable DomContent... choices) {
    return nav(all(choices)).withClass("tabs").attr("aria-label", "Views");
  }

  /** It opens on a click, without a script. */
  static DomContent menu(String label, DomContent popup) {
    return details(summary(label).withClass("button"), popup).withClass("menu");
  }
}
