package io.chaintally.wallet.ledger;

import io.chaintally.wallet.book.Shelf;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The entries of the cache. Each names the {@link Tip} at which it was fetched. */
final class Cached {
  static final Shelf.Kind<Tip> TIP = new Shelf.Kind<>("tip", Tip.class);
  static final Shelf.Kind<OfHistory> HISTORY = new Shelf.Kind<>("history", OfHistory.class);
  static final Shelf.Kind<OfHoldings> HOLDINGS = new Shelf.Kind<>("holdings", OfHoldings.class);
  static final Shelf.Kind<OfTransaction> TRANSACTION =
      new Shelf.Kind<>("transaction", OfTransaction.class);

  static final Shelf.Kind<OfToken> TOKEN = new Shelf.Kind<>("token", OfToken.class);

  record OfToken(String stamp, boolean unreliable) {}

  record OfHistory(String era, String stamp, long height, History history) {}

  record OfHoldings(String stamp, List<Holding> holdings) {}

  /**
   * @param era null unless the transaction was settled
   */
  record OfTransaction(@Nullable String era, String stamp, Transaction transaction) {}

  private Cached() {}
}
