package io.chaintally.api.pages;

import static io.chaintally.api.pages.Forms.controls;
import static io.chaintally.api.pages.Forms.entry;
import static io.chaintally.api.pages.Forms.field;
import static io.chaintally.api.pages.Forms.formFor;
import static io.chaintally.api.pages.Parts.card;
import static io.chaintally.api.pages.Parts.cardHeader;
import static io.chaintally.api.pages.Parts.error;
import static io.chaintally.api.pages.Parts.fact;
import static io.chaintally.api.pages.Parts.facts;
import static io.chaintally.api.pages.Parts.muted;
import static io.chaintally.api.pages.Parts.words;
import static j2html.TagCreator.button;
import static j2html.TagCreator.text;

import io.chaintally.api.Problem;
import io.chaintally.api.faucet.Faucet;
import io.chaintally.api.faucet.FaucetRoutes;
import io.chaintally.chains.ChainFormat;
import io.javalin.http.HandlerType;
import j2html.tags.DomContent;
import java.time.Duration;

/** The faucet's form, and what came of it. */
final class FaucetPage {
  private FaucetPage() {}

  static View page(Visit visit) {
    if (!visit.showsFaucet()) {
      throw Problem.notFound("This network has no faucet.");
    }
    Unit coin = Unit.of(visit.token(ChainFormat.NATIVE));
    boolean asks = visit.context().method().equals(HandlerType.POST);
    DomContent outcome = asks ? pay(visit, coin) : null;
    return View.page(
        "Faucet",
        Layout.heading("Faucet", "Coins for trying out this network"),
        outcome,
        controls(
            formFor(
                    visit.to("faucet"),
                    field(
                        "Your address",
                        entry(
                                "text",
                                "address",
                                asks
                                    ? visit.context().formParam("address")
                                    : visit.parameter("address"))
                            .withPlaceholder("0x…")
                            .isRequired()
                            .attr("autocomplete", "off")
                            .attr("spellcheck", false)),
                    button("Send"))
                .withMethod("post")
                .withClass("inline")),
        visit.attempt(() -> terms(visit, coin)));
  }

  private static DomContent pay(Visit visit, Unit coin) {
    Faucet.FaucetPayment payment;
    try {
      payment = FaucetRoutes.pay(visit.network(), visit.context());
    } catch (Problem refusal) {
      refusal.writeHeadersTo(visit.context());
      return error("No coins this time", Untrusted.prose(String.valueOf(refusal.getMessage())));
    }
    Names names = new Names(visit);
    return card(
        cardHeader(payment.accepted() ? "Sent" : "Signed, and sent once the node answers"),
        facts(
            fact("Amount", coin.amount(payment.amount())),
            fact("To", names.address(payment.address())),
            fact(
                "Transaction",
                words(
                    names.transaction(payment.transaction()),
                    muted("It shows once it is in a block.")))));
  }

  private static DomContent terms(Visit visit, Unit coin) {
    Faucet.FaucetTerms terms = FaucetRoutes.terms(visit.network());
    long minutes = Duration.ofSeconds(terms.cooldownSeconds()).toMinutes();
    return card(
        facts(
            fact("Each payment", coin.amount(terms.amount())),
            fact(
                "Wait between two",
                text(minutes % 60 == 0 ? minutes / 60 + " h" : minutes + " min")),
            fact(
                "Left for 24 hours",
                words(coin.amount(terms.remaining()), muted("of"), coin.amount(terms.dailyCap()))),
            fact("Paid from", new Names(visit).address(terms.address())),
            fact("Its balance", coin.amount(terms.balance()))));
  }
}
