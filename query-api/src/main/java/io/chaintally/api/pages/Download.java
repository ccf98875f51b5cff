package io.chaintally.api.pages;

import static io.chaintally.api.pages.Figures.grouped;
import static io.chaintally.api.pages.Forms.entry;
import static io.chaintally.api.pages.Forms.field;
import static io.chaintally.api.pages.Forms.formFor;
import static io.chaintally.api.pages.Parts.all;
import static j2html.TagCreator.button;
import static j2html.TagCreator.div;
import static j2html.TagCreator.p;

import io.chaintally.api.Content;
import io.chaintally.api.Feature;
import io.chaintally.api.TokenInfo;
import j2html.tags.DomContent;

/** Offers a whole rich list as a file, or says why the export would refuse it. */
final class Download {
  private Download() {}

  static DomContent menu(Visit visit, TokenInfo token, long height) {
    return visit.api().serves(Feature.EXPORT)
        ? Parts.menu("Download", div(panel(visit, token, height)).withClass("popup panel"))
        : all();
  }

  private static DomContent panel(Visit visit, TokenInfo token, long height) {
    Long finalHeight = visit.status().finalHeight();
    Long startHeight = visit.status().startHeight();
    if (!Coverage.isComplete(token.coverage())) {
      return p(
          "There is no download, because this token's coverage is %s. A file would look like a whole list, and not be one."
              .formatted(token.coverage()));
    }
    if (finalHeight == null || startHeight == null || finalHeight < startHeight) {
      return p(
          visit.worded(
              "There is no download yet: no indexed block is final, so the list could change."));
    }
    long at = Math.min(height, finalHeight);
    return all(
        p(
            at == height
                ? visit.worded("Every holder at block %s, which is final.").formatted(grouped(at))
                : visit
                    .worded(
                        "Block %s is not final, so its list could still change. The file holds every holder at block %s, the newest final one.")
                    .formatted(grouped(height), grouped(at))),
        visit.status().has().contains(Content.VOIDING)
            ? p(
                "It counts what the node counted then, though the node may void some of that later.")
            : null,
        formFor(
            visit.apiLink("tokens", token.id(), "export").with("at", at),
            field(
                "Least balance, in base units",
                entry("text", "min", null).withPlaceholder("Any, or such as 2.5e18")),
            field(
                "Addresses to leave out, with commas between",
                entry("text", "exclude", null).withPlaceholder("None")),
            div(
                    button("CSV").withName("format").withValue("csv").withClass("primary"),
                    button("JSON lines").withName("format").withValue("jsonl"))
                .withClass("actions")));
  }
}
