package io.chaintally.api.pages;

import static io.chaintally.api.pages.Parts.all;

import j2html.tags.DomContent;
import org.jspecify.annotations.Nullable;

/** What a page's address leads to. */
sealed interface View {
  /** Content for the usual frame. */
  record Page(String title, DomContent content) implements View {}

  /** Content that a script puts into a page. */
  record Fragment(DomContent content) implements View {}

  record Redirect(Link target) implements View {}

  static View page(String title, @Nullable DomContent... contents) {
    return new Page(title, all(contents));
  }
}
