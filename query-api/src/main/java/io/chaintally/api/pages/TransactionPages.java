package io.chaintally.api.pages;

import static io.chaintally.api.pages.Figures.grouped;
import static io.chaintally.api.pages.Figures.moment;
import static io.chaintally.api.pages.Layout.heading;
import static io.chaintally.api.pages.Names.hash;
import static io.chaintally.api.pages.Parts.action;
import static io.chaintally.api.pages.Parts.all;
import static io.chaintally.api.pages.Parts.badge;
import static io.chaintally.api.pages.Parts.card;
import static io.chaintally.api.pages.Parts.cardHeader;
import static io.chaintally.api.pages.Parts.empty;
import static io.chaintally.api.pages.Parts.fact;
import static io.chaintally.api.pages.Parts.facts;
import static io.chaintally.api.pages.Parts.muted;
import static io.chaintally.api.pages.Parts.words;
import static io.chaintally.api.pages.Table.Style.WHOLE;
import static j2html.TagCreator.bdi;
import static j2html.TagCreator.code;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.collect.Lists;
import io.chaintally.api.Content;
import io.chaintally.api.Json;
import io.chaintally.api.contracts.Decoder.Decoded;
import io.chaintally.api.contracts.Decoder.Decoding;
import io.chaintally.api.contracts.DecodingRoutes.DecodedLog;
import io.chaintally.api.explorer.Logs.LogInfo;
import io.chaintally.api.explorer.TransactionInfo;
import io.chaintally.api.explorer.Transfers.TransferInfo;
import io.chaintally.api.pages.Parts.Tone;
import io.chaintally.chains.Event;
import j2html.TagCreator;
import j2html.tags.DomContent;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The list of transactions, and one transaction with what it moved and logged. */
final class TransactionPages {
  private static final String ROUTE = "/transactions/{hash}";
  private static final int PREVIEW = 25;

  private final Visit visit;
  private final Names names;

  private TransactionPages(Visit visit) {
    this.visit = visit;
    names = new Names(visit);
  }

  static View list(Visit visit) {
    return View.page(
        "Transactions",
        heading("Transactions", "The newest first"),
        card(new Activity(visit).transactions(visit.ask("/transactions").page())));
  }

  static View one(Visit visit) {
    TransactionPages pages = new TransactionPages(visit);
    return pages.frame(
        sent ->
            visit.shows(Content.OUTPUTS)
                ? all(
                    visit.attempt(
                        () -> pages.preview("inputs", "Inputs", new Spending(visit, sent)::inputs)),
                    visit.attempt(
                        () ->
                            pages.preview(
                                "outputs", "Outputs", new Spending(visit, sent)::outputs)))
                : all(
                    visit.attempt(() -> pages.preview("transfers", "Transfers", pages::transfers)),
                    visit.shows(Content.LOGS)
                        ? visit.attempt(() -> pages.preview("logs", "Logs", pages::logs))
                        : null));
  }

  static View allTransfers(Visit visit) {
    TransactionPages pages = new TransactionPages(visit);
    return pages.frame(sent -> pages.whole("transfers", "Transfers", pages::transfers));
  }

  static View allInputs(Visit visit) {
    TransactionPages pages = new TransactionPages(visit);
    return pages.frame(sent -> pages.whole("inputs", "Inputs", new Spending(visit, sent)::inputs));
  }

  static View allOutputs(Visit visit) {
    TransactionPages pages = new TransactionPages(visit);
    return pages.frame(
        sent -> pages.whole("outputs", "Outputs", new Spending(visit, sent)::outputs));
  }

  static View allLogs(Visit visit) {
    TransactionPages pages = new TransactionPages(visit);
    return pages.frame(sent -> pages.whole("logs", "Logs", pages::logs));
  }

  private View frame(Function<TransactionInfo, DomContent> lists) {
    Answer answer = visit.ask(ROUTE).get();
    TransactionInfo sent = answer.one(TransactionInfo.class);
    Unit coin = Activity.coin(answer);

    return View.page(
        "Transaction " + sent.hash(),
        heading(
            words(
                text("Transaction"),
                Boolean.TRUE.equals(sent.success())
                    ? badge("succeeded", Tone.SUCCESS)
                    : Activity.failureMark(sent)),
            hash(sent.hash())),
        sent.voided()
            ? Parts.error(
                "This transaction is voided",
                "It does not count: it spends nothing, and its outputs belong to nobody.")
            : all(),
        card(
            facts(
                fact(visit.worded("Block"), words(names.block(sent.height()), standing(answer))),
                fact("Time", text(moment(sent.time()) + " UTC")),
                fact("Issued by", sent.issuedBy(), names::transaction),
                fact("From", sent.from(), names::address),
                fact("To", sent.to(), names::address),
                fact("Created", sent.createdContract(), names::address),
                fact("Value", sent.value(), coin::amount),
                fact("Fee", sent.fee(), coin::amount),
                fact("Gas fee", sent.gasFee(), coin::amount),
                fact(
                    "Gas used",
                    sent.gasUsed(),
                    used ->
                        words(
                            Unit.COUNT.amount(used),
                            muted("of"),
                            Unit.COUNT.amount(sent.gasLimit()))),
                fact("Gas price", sent.gasPrice(), Unit.GAS_PRICE::amount),
                fact("Type", sent.type(), TagCreator::text),
                fact("Nonce", sent.nonce(), Unit.COUNT::amount),
                input(sent))),
        visit.showsContracts() && sent.selector() != null ? visit.attempt(this::call) : null,
        lists.apply(sent));
  }

  private DomContent standing(Answer answer) {
    if (visit.status().has().contains(Content.VOIDING)) {
      return muted(
          answer.one(TransactionInfo.class).voided()
              ? "voided since then"
              : "counted since then, unless the node voids it later");
    }
    long confirmations = answer.beside("confirmations", Long.class);
    return words(
        BlockPages.finality(answer.beside("final", Boolean.class)),
        muted(grouped(confirmations) + (confirmations == 1 ? " confirmation" : " confirmations")));
  }

  /** Without contracts that read it, the input is a note, and is shown as text if it is text. */
  private @Nullable DomContent input(TransactionInfo sent) {
    String hex = sent.input();
    if (hex == null || hex.equals("0x")) {
      return null;
    }
    byte[] bytes = HexFormat.of().parseHex(hex.substring(2));
    return visit.shows(Content.GAS) || !Utf8.isWellFormed(bytes)
        ? fact("Input", code(hex))
        : fact("Note", bdi(Untrusted.prose(new String(bytes, UTF_8))));
  }

  /** Two lists share the page, so a long one goes on at an address of its own. */
  private DomContent preview(String segment, String title, Function<Answer, DomContent> shown) {
    Answer page = ask(segment).first(PREVIEW);
    Link more =
        visit.to("transactions", visit.text("hash"), segment).with("cursor", page.cursor("next"));
    return card(
        cardHeader(title),
        shown.apply(page),
        page.cursor("next") == null
            ? null
            : div(action(more, "More " + segment + " →")).withClass("pager"));
  }

  private DomContent whole(String segment, String title, Function<Answer, DomContent> shown) {
    Answer page = ask(segment).page();
    return card(cardHeader(title), shown.apply(page), visit.pager(page));
  }

  private Question ask(String segment) {
    boolean isDecoded = segment.equals("logs") && visit.showsContracts();
    return visit.ask(ROUTE + "/" + segment + (isDecoded ? "/decoded" : ""));
  }

  private DomContent call() {
    Decoded call = visit.ask(ROUTE + "/call").get().one(Decoding.class).decoded();
    return call == null
        ? all()
        : card(
            cardHeader("Call"),
            div(p(title(call)), facts(origin(call), arguments(call.arguments()))).withClass("log"));
  }

  private DomContent transfers(Answer page) {
    return new Activity(visit)
        .moves(new Table<>("Transfers"), WHOLE)
        .of(page.list(TransferInfo.class), "It made no token transfer.");
  }

  private DomContent logs(Answer page) {
    List<DecodedLog> logs =
        visit.showsContracts()
            ? page.list(DecodedLog.class)
            : Lists.transform(page.list(LogInfo.class), log -> new DecodedLog(log, null, null));
    return logs.isEmpty()
        ? empty("It wrote no log.")
        : each(
            logs,
            each -> each.decoded() == null ? log(each.log()) : log(each.log(), each.decoded()));
  }

  private DomContent log(LogInfo log, Decoded event) {
    return div(
            p(words(index(log), title(event))),
            facts(
                fact("Contract", names.address(log.address())),
                origin(event),
                arguments(event.arguments())))
        .withClass("log");
  }

  private static @Nullable DomContent index(LogInfo log) {
    return log.logIndex() == null ? null : badge(log.logIndex().toString(), Tone.PLAIN);
  }

  private static DomContent title(Decoded decoded) {
    return words(
        strong(Untrusted.name(decoded.name())),
        code(Untrusted.line(decoded.signature())).withClass("muted"));
  }

  private DomContent origin(Decoded decoded) {
    return fact(
        "Decoded with",
        words(
            Parts.link(names.addressLink(decoded.abiOf()).at("contract"), hash(decoded.abiOf())),
            decoded.isOfItsBlock()
                ? null
                : muted("as it is today: the node no longer has that block's state")));
  }

  private DomContent arguments(List<Event.Argument> arguments) {
    return each(
        arguments,
        each ->
            fact(
                each.name().isEmpty() ? Untrusted.name(each.type()) : Untrusted.name(each.name()),
                argument(each)));
  }

  private DomContent log(LogInfo log) {
    Event event = log.event();
    DomContent title =
        words(
            index(log),
            strong(event == null ? "Not a standard event" : Untrusted.name(event.name())),
            event == null ? null : code(event.signature()).withClass("muted"));
    return div(
            p(title),
            facts(
                fact("Contract", names.address(log.address())),
                event == null ? raw(log) : arguments(event.arguments())))
        .withClass("log");
  }

  private DomContent argument(Event.Argument argument) {
    // As JSON, so that a text in a list cannot pass for more of the list.
    String value =
        argument.value() instanceof String text
            ? text
            : Json.MAPPER.valueToTree(argument.value()).toString();
    return argument.type().equals("address") ? names.address(value) : code(Untrusted.prose(value));
  }

  private static DomContent raw(LogInfo log) {
    return all(
        each(
            IntStream.range(0, log.topics().size())
                .mapToObj(i -> fact("Topic " + i, code(log.topics().get(i))))),
        fact("Data", code(log.data())));
  }
}
