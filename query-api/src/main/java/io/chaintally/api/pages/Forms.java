package io.chaintally.api.pages;

import static io.chaintally.api.pages.Parts.card;
import static j2html.TagCreator.button;
import static j2html.TagCreator.div;
import static j2html.TagCreator.form;
import static j2html.TagCreator.input;
import static j2html.TagCreator.label;
import static j2html.TagCreator.span;

import j2html.tags.DomContent;
import j2html.tags.specialized.FormTag;
import j2html.tags.specialized.InputTag;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Forms whose result is an address, so that all of a page's state is in its URL. */
final class Forms {
  private Forms() {}

  /** Its fields are added to the target's parameters. */
  static FormTag formFor(Link target, DomContent... contents) {
    return form(contents)
        .withAction(target.path())
        .with(
            target.query().entrySet().stream()
                .map(kept -> entry("hidden", kept.getKey(), kept.getValue())));
  }

  /** One field that changes one parameter of the target. */
  static FormTag changing(Link target, String label, InputTag input, String name) {
    return formFor(
            target.with(name, null),
            field(label, input.withName(name)),
            button("Go").attr("aria-label", "Go: " + label))
        .withClass("inline");
  }

  static InputTag entry(String type, String name, @Nullable Object value) {
    return entry(type, value).withName(name);
  }

  static InputTag entry(String type, @Nullable Object value) {
    return input().withType(type).withValue(Objects.toString(value, ""));
  }

  static InputTag number(@Nullable Object value, String placeholder) {
    return entry("text", value)
        .attr("inputmode", "numeric")
        .withPlaceholder(placeholder)
        .withSize("10");
  }

  static DomContent field(String label, DomContent input) {
    return label(span(label), input).withClass("field");
  }

  static DomContent controls(DomContent... forms) {
    return card(div(forms).withClass("controls"));
  }

  /** A field under which the links from an address are offered as the user types. */
  static DomContent suggesting(String id, InputTag input, Link suggestions) {
    return div(
            input
                .withId(id)
                .withData("suggestions", suggestions.toString())
                .attr("role", "combobox")
                .attr("aria-autocomplete", "list")
                .attr("aria-expanded", false)
                .attr("aria-controls", id + "-options")
                .attr("autocomplete", "off")
                .attr("autocapitalize", "off")
                .attr("spellcheck", false)
                .attr("maxlength", 256),
            div()
                .withId(id + "-options")
                .withClass("popup")
                .attr("role", "listbox")
                .attr("aria-label", "Suggestions")
                .attr("tabindex", -1)
                .isHidden())
        .withClass("suggest");
  }
}
