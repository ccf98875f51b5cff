package io.chaintally.api.pages;

import static io.chaintally.api.pages.Parts.all;
import static io.chaintally.api.pages.Parts.muted;
import static io.chaintally.api.pages.Parts.words;
import static io.chaintally.api.pages.Table.Style.FIGURE;
import static io.chaintally.api.pages.Table.Style.SLIM;
import static io.chaintally.api.pages.Table.Style.WHOLE;
import static io.chaintally.api.pages.Table.Style.WIDE;
import static j2html.TagCreator.text;

import io.chaintally.api.explorer.TransactionInfo;
import io.chaintally.api.explorer.Transfers.TransferInfo;
import j2html.tags.DomContent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The inputs and the outputs of a transaction. */
record Spending(Visit visit, TransactionInfo transaction) {
  private static final String NEVER_COUNTED = "It never counted, so it moved nothing.";

  DomContent inputs(Answer page) {
    Names names = new Names(visit);
    List<TransferInfo> inputs = page.list(TransferInfo.class);
    long count = transaction.inputs() == null ? 0 : transaction.inputs();
    boolean isWhole = page.cursor("next") == null && page.cursor("previous") == null;
    Table<TransferInfo> table =
        new Table<TransferInfo>("Inputs")
            .column("No.", each -> text(String.valueOf(each.input())), SLIM)
            .column("From", each -> names.address(each.reversal() ? each.to() : each.from()), WHOLE)
            .column(
                "Spends",
                each ->
                    words(
                        names.transaction(each.spentTransaction()),
                        muted("output " + each.output())),
                WIDE)
            .column("Amount", new Activity(visit)::moved, FIGURE, WHOLE);
    return all(
        table.of(
            inputs,
            count == 0
                ? "It spends nothing."
                : transaction.voided()
                    ? NEVER_COUNTED
                    : "What it spends lies before the first indexed block."),
        isWhole && !inputs.isEmpty() && inputs.size() < count
            ? Parts.empty(
                "What %d more spend lies before the first indexed block."
                    .formatted(count - inputs.size()))
            : null);
  }

  DomContent outputs(Answer page) {
    Names names = new Names(visit);
    return new Table<TransferInfo>("Outputs")
        .column("No.", each -> text(String.valueOf(each.output())), SLIM)
        .column("To", each -> owner(names, each.reversal() ? each.from() : each.to()), WHOLE)
        .column("Amount", new Activity(visit)::moved, FIGURE, WHOLE)
        .of(
            page.list(TransferInfo.class),
            transaction.voided() ? NEVER_COUNTED : "It has no output.");
  }

  private static DomContent owner(Names names, @Nullable String address) {
    return address == null ? muted("nobody can spend it") : names.address(address);
  }
}
