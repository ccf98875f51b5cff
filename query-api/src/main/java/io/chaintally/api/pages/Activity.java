package io.chaintally.api.pages;

import static io.chaintally.api.pages.Figures.when;
import static io.chaintally.api.pages.Names.hash;
import static io.chaintally.api.pages.Parts.all;
import static io.chaintally.api.pages.Parts.badge;
import static io.chaintally.api.pages.Parts.link;
import static io.chaintally.api.pages.Parts.muted;
import static io.chaintally.api.pages.Parts.words;
import static io.chaintally.api.pages.Table.Style.FIGURE;
import static io.chaintally.api.pages.Table.Style.ROOMY;
import static io.chaintally.api.pages.Table.Style.WIDE;
import static j2html.TagCreator.bdi;
import static j2html.TagCreator.text;

import io.chaintally.api.Content;
import io.chaintally.api.explorer.TransactionInfo;
import io.chaintally.api.explorer.Transactions;
import io.chaintally.api.explorer.Transfers.TransferInfo;
import io.chaintally.api.pages.Parts.Tone;
import j2html.tags.DomContent;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The lists of transactions and of transfers, which several pages show.
 *
 * @param self the address whose page it is, which is not linked
 */
record Activity(Visit visit, @Nullable String self) {
  Activity(Visit visit) {
    this(visit, null);
  }

  static Unit coin(Answer transactions) {
    Transactions.Coin coin = transactions.beside("coin", Transactions.Coin.class);
    return new Unit(coin.symbol(), coin.decimals());
  }

  static DomContent failureMark(TransactionInfo transaction) {
    if (transaction.voided()) {
      return badge("voided", Tone.ERROR);
    }
    return Boolean.FALSE.equals(transaction.success()) ? badge("failed", Tone.ERROR) : all();
  }

  static DomContent value(TransactionInfo transaction, Unit coin) {
    return transaction.value() == null ? muted("–") : coin.amount(transaction.value());
  }

  DomContent transactions(Answer page) {
    Names names = new Names(visit);
    Unit coin = coin(page);
    Table<TransactionInfo> table =
        new Table<TransactionInfo>("Transactions")
            .column("Transaction", each -> words(names.transaction(each.hash()), failureMark(each)))
            .column("Kind", this::kind, ROOMY)
            .column(visit.worded("Block"), each -> names.block(each.height()))
            .column("Time", each -> when(each.time()), ROOMY);
    boolean spends = visit.shows(Content.OUTPUTS);
    if (spends) {
      table
          .column("Inputs", each -> Figures.count(each.inputs()), FIGURE, WIDE)
          .column("Outputs", each -> Figures.count(each.outputs()), FIGURE, WIDE)
          .column(
              "Fee",
              each -> each.fee() == null ? muted("–") : coin.amount(each.fee()),
              FIGURE,
              ROOMY);
    } else {
      table
          .column("From", each -> party(each.from()), WIDE)
          .column(
              "To", each -> party(each.to() != null ? each.to() : each.createdContract()), WIDE);
    }
    if (spends && self != null) {
      table.column("Change", each -> coin.change(each.change()), FIGURE);
    } else {
      table.column("Value", each -> value(each, coin), FIGURE);
    }
    return all(
        table.of(page.list(TransactionInfo.class), "No transaction is indexed here."),
        visit.pager(page));
  }

  DomContent transfers(Answer page) {
    Names names = new Names(visit);
    Table<TransferInfo> table =
        new Table<TransferInfo>("Transfers")
            .column(
                "Transaction", each -> words(names.transaction(each.transaction()), voidMark(each)))
            .column(visit.worded("Block"), each -> names.block(each.height()), WIDE)
            .column("Time", each -> when(each.time()), ROOMY);
    return all(
        moves(table, WIDE).of(page.list(TransferInfo.class), "No transfer is indexed here."),
        visit.pager(page));
  }

  /** Adds who moved what to whom. */
  Table<TransferInfo> moves(Table<TransferInfo> table, Table.Style ofParties) {
    return table
        .column("From", each -> party(each.from()), ofParties)
        .column("To", each -> party(each.to()), ofParties)
        .column("Amount", each -> words(callMark(each), direction(each), moved(each)), FIGURE);
  }

  private static @Nullable DomContent callMark(TransferInfo transfer) {
    if (transfer.call() == null) {
      return null;
    }
    String type = transfer.call().type();
    return badge(type.equals("call") ? "internal" : type, Tone.PLAIN);
  }

  private static @Nullable DomContent voidMark(TransferInfo transfer) {
    return transfer.voided()
        ? badge(transfer.reversal() ? "taken back" : "voided", Tone.ERROR)
        : null;
  }

  private DomContent kind(TransactionInfo transaction) {
    if (transaction.createdContract() != null) {
      return badge("creation", Tone.PLAIN);
    }
    if (transaction.selector() != null) {
      return badge(transaction.selector(), Tone.PLAIN);
    }
    // With contracts, a type is only the envelope's format, and says nothing of the purpose.
    String type = visit.status().has().contains(Content.GAS) ? "payment" : transaction.type();
    return type == null ? all() : badge(type, Tone.PLAIN);
  }

  private DomContent party(@Nullable String address) {
    return address != null && address.equals(self)
        ? hash(address)
        : new Names(visit).address(address);
  }

  private @Nullable DomContent direction(TransferInfo transfer) {
    if (self == null || Objects.equals(transfer.from(), transfer.to())) {
      return null;
    }
    return self.equals(transfer.to()) ? badge("in", Tone.SUCCESS) : badge("out", Tone.WARNING);
  }

  DomContent moved(TransferInfo transfer) {
    Names names = new Names(visit);
    if (transfer.item() == null || transfer.contract() == null) {
      return words(
          new Unit(null, transfer.decimals()).number(transfer.amount()),
          names.symbol(transfer.token(), transfer.symbol()));
    }
    return words(
        transfer.amount().equals("1")
            ? null
            : words(Unit.COUNT.number(transfer.amount()), text("×")),
        link(
            names.itemLink(transfer.contract(), transfer.item()),
            words(
                bdi(Names.title(transfer.name(), transfer.symbol())).withClass("name"),
                Names.item(transfer.item()))));
  }
}
