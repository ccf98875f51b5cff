package io.chaintally.api.pages;

import static io.chaintally.api.pages.Forms.entry;
import static io.chaintally.api.pages.Forms.field;
import static io.chaintally.api.pages.Parts.action;
import static io.chaintally.api.pages.Parts.all;
import static io.chaintally.api.pages.Parts.badge;
import static io.chaintally.api.pages.Parts.card;
import static io.chaintally.api.pages.Parts.cardHeader;
import static io.chaintally.api.pages.Parts.choice;
import static io.chaintally.api.pages.Parts.fact;
import static io.chaintally.api.pages.Parts.facts;
import static io.chaintally.api.pages.Parts.link;
import static io.chaintally.api.pages.Parts.muted;
import static io.chaintally.api.pages.Parts.warning;
import static io.chaintally.api.pages.Parts.words;
import static j2html.TagCreator.button;
import static j2html.TagCreator.code;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.form;
import static j2html.TagCreator.input;
import static j2html.TagCreator.nav;
import static j2html.TagCreator.noscript;
import static j2html.TagCreator.p;
import static j2html.TagCreator.pre;
import static j2html.TagCreator.span;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.text;
import static j2html.TagCreator.textarea;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.api.contracts.ContractRoutes.SourceFile;
import io.chaintally.api.contracts.VerifiedContracts.ContractInfo;
import io.chaintally.api.contracts.VerifiedContracts.ProxyInfo;
import io.chaintally.api.pages.Parts.Tone;
import io.chaintally.contracts.Verified;
import j2html.TagCreator;
import j2html.tags.DomContent;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A contract's match, source and ABI, and the form that verifies one. */
final class ContractPage {
  private static final String ROUTE = "/contracts/{address}";

  private final Visit visit;
  private final Names names;
  private final ContractInfo info;

  ContractPage(Visit visit) {
    this.visit = visit;
    names = new Names(visit);
    info = visit.ask(ROUTE).get().one(ContractInfo.class);
  }

  DomContent content() {
    Verified verified = info.verified();
    return all(
        info.proxy() == null ? null : proxy(info.proxy()),
        verified == null ? null : all(match(verified), source(verified), abi(verified)),
        verified == null || verified.match() == Verified.Match.PARTIAL ? verifyForm() : null);
  }

  private DomContent proxy(ProxyInfo proxy) {
    Verified behind = proxy.verified();
    return card(
        cardHeader("Proxy", badge(proxy.standard(), Tone.PLAIN)),
        facts(
            fact("Its storage names", names.address(proxy.implementation())),
            fact(
                "Source of that",
                words(
                    link(
                        names.addressLink(proxy.implementation()).at("contract"),
                        behind == null ? "not verified" : Untrusted.name(behind.name())),
                    behind == null ? null : mark(behind)))));
  }

  private DomContent match(Verified verified) {
    return card(
        cardHeader(Untrusted.name(verified.name()), mark(verified)),
        verified.match() == Verified.Match.FULL
            ? null
            : warning(
                "The instructions match, and the text is not proven",
                "Anyone can have sent this source. Its comments, names and constructor may be other than the author's."),
        facts(
            fact("Compiler", text(verified.compiler())),
            fact("Optimizer", text(optimizer(verified.settings().path("optimizer")))),
            fact(
                "EVM version",
                verified.settings().path("evmVersion").textValue(),
                TagCreator::text),
            fact("Licence", verified.license(), licence -> text(Untrusted.line(licence))),
            fact("Verified", text(Figures.moment(verified.verifiedAt()) + " UTC")),
            "0x".equals(verified.constructorArguments())
                ? null
                : fact("Constructor arguments", verified.constructorArguments(), TagCreator::code),
            each(
                verified.libraries().entrySet(),
                library ->
                    fact(
                        "Library " + Untrusted.line(library.getKey()),
                        names.address(library.getValue()))),
            each(verified.immutables().values(), value -> fact("Immutable", code(value)))));
  }

  private static String optimizer(JsonNode settings) {
    return settings.path("enabled").asBoolean(true)
        ? settings.path("runs").asText() + " runs"
        : "off";
  }

  private static DomContent mark(Verified verified) {
    return badge(
        verified.match() + " match",
        verified.match() == Verified.Match.FULL ? Tone.SUCCESS : Tone.WARNING);
  }

  private DomContent source(Verified verified) {
    SourceFile shown = visit.ask(ROUTE + "/source").passing("file").get().one(SourceFile.class);
    List<String> lines = Untrusted.lines(shown.content());
    String numbers =
        IntStream.rangeClosed(1, lines.size())
            .mapToObj(Integer::toString)
            .collect(Collectors.joining("\n"));
    return card(
        cardHeader(
            "Source",
            action(visit.apiLink("contracts", info.address(), "input"), "Download standard JSON")),
        nav(each(
                verified.files(),
                file ->
                    choice(
                        visit.here().with("file", file),
                        Untrusted.line(file),
                        file.equals(shown.file()))))
            .withClass("files")
            .attr("aria-label", "Files"),
        shown.isCut() ? warning("This file goes on", "The download has all of it.") : null,
        listing(
            "Source", pre(numbers).attr("aria-hidden", true), pre(code(String.join("\n", lines)))));
  }

  private static DomContent abi(Verified verified) {
    return card(
        cardHeader("ABI"),
        new Table<JsonNode>("ABI")
            .column("Kind", entry -> muted(entry.path("type").asText()), Table.Style.SLIM)
            .column(
                "Name",
                entry ->
                    code(
                        Untrusted.prose(
                            entry.path("name").asText() + listed(entry.path("inputs")))))
            .column(
                "Returns",
                entry ->
                    entry.path("outputs").isEmpty()
                        ? all()
                        : code(Untrusted.prose(listed(entry.path("outputs")))),
                Table.Style.WIDE)
            .column(
                "State", entry -> muted(entry.path("stateMutability").asText()), Table.Style.WIDE)
            .of(verified.abi().valueStream().toList(), "It declares nothing."),
        details(
                summary("As JSON"),
                listing("ABI as JSON", pre(code(verified.abi().toPrettyString()))))
            .withClass("more"));
  }

  private static String listed(JsonNode parameters) {
    return parameters
        .valueStream()
        .map(each -> (each.path("type").asText() + " " + each.path("name").asText()).strip())
        .collect(Collectors.joining(", ", "(", ")"));
  }

  private static DomContent listing(String label, DomContent... columns) {
    return div(columns)
        .withClass("listing")
        .attr("role", "region")
        .attr("aria-label", label)
        .attr("tabindex", 0);
  }

  private DomContent verifyForm() {
    return card(
        cardHeader(
            info.verified() == null
                ? "Not verified: send its source"
                : "Send the exact source for a full match"),
        form(
                div(
                    field(
                        "Compiler",
                        entry("text", "compiler", null).withPlaceholder("0.8.30").isRequired()),
                    field(
                        "Contract",
                        entry("text", "contract", null).withPlaceholder("src/Token.sol:Token")),
                    field("Optimizer runs", Forms.number(null, "off").withName("optimizerRuns")),
                    field(
                        "EVM version",
                        entry("text", "evmVersion", null).withPlaceholder("default"))),
                field(
                    "A Solidity file or standard JSON, which brings its own settings",
                    input().withType("file")),
                field("Or its text", textarea().withRows("8").attr("spellcheck", false)),
                noscript("This form needs JavaScript."),
                p().withClass("notice error").attr("role", "alert").isHidden(),
                div(
                    button("Verify").withClass("primary"),
                    span().withClass("muted").attr("role", "status")))
            .withClass("verify")
            .withAction(visit.apiLink("contracts", info.address(), "verify").toString())
            .withData("verifications", visit.apiLink("verifications").toString()));
  }
}
