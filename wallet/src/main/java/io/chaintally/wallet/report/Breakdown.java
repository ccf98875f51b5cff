package io.chaintally.wallet.report;

import io.chaintally.schemas.Failure;
import io.chaintally.wallet.ledger.ChainView;
import io.chaintally.wallet.ledger.Move;
import io.chaintally.wallet.ledger.Transaction;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One transaction, line by line.
 *
 * @param effects on the owned addresses
 */
public record Breakdown(Transaction transaction, List<Line> lines, List<Effect> effects) {
  /**
   * A part of the transaction.
   *
   * @param kind input, output, transfer or fee
   */
  public record Line(String kind, @Nullable String from, @Nullable String to, Worth worth) {}

  /** One that is in no block yet has today's prices. */
  public static Breakdown of(ChainView chain, String hash, Set<String> owned, Prices prices) {
    Transaction whole = chain.named(List.of(hash)).get(hash);
    if (whole == null) {
      List<String> gaps = chain.findings().gaps();
      throw gaps.isEmpty()
          ? new Failure("This network has no transaction " + hash, "Check the hash and the network")
          : new Failure(String.join(" ", gaps));
    }
    LocalDate day =
        whole.time() == null ? LocalDate.now(ZoneOffset.UTC) : Worth.dayOf(whole.time());
    List<Line> lines = new ArrayList<>();
    for (Move move : whole.moves()) {
      String kind =
          move.fee() ? "fee" : move.isOutput() ? "output" : move.isInput() ? "input" : "transfer";
      Worth worth = Worth.on(day, move.asset(), move.amount(), prices);
      lines.add(new Line(kind, move.from(), move.to(), worth));
    }
    Transaction.Fee fee = whole.fee();
    if (fee != null) {
      lines.add(
          new Line("fee", fee.payer(), null, Worth.on(day, fee.asset(), fee.amount(), prices)));
    }
    chain.transactionLimits().forEach(chain.findings()::limit);
    if (whole.unknownInputs() > 0) {
      chain
          .findings()
          .limit(
              "Some inputs are older than the index, and are missing from the list and the effect.");
    }
    return new Breakdown(
        whole, lines, Effects.of(whole, owned, (asset, any) -> prices.of(asset, day)));
  }
}
