package io.chaintally.wallet.report;

import io.chaintally.wallet.book.Notes;
import io.chaintally.wallet.book.Ownership;
import io.chaintally.wallet.ledger.Asset;
import io.chaintally.wallet.ledger.Move;
import io.chaintally.wallet.ledger.Posting;
import io.chaintally.wallet.ledger.Transaction;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The part of an entry that went to or came from unmarked addresses.
 *
 * @param addresses those addresses
 */
record Neighbours(BigInteger amount, List<String> addresses) {
  /** Takes null for an entry of plain transfers, which name their other side themselves. */
  static Neighbours of(Entry entry, @Nullable Transaction whole, Notes notes) {
    Predicate<Posting> direct =
        one ->
            one.other() != null
                && one.amount().signum() != 0
                && notes.ownership(one.other()) == Ownership.UNMARKED;
    Set<String> addresses = new LinkedHashSet<>();
    entry.postings().stream().filter(direct).map(Posting::other).forEach(addresses::add);
    BigInteger own = entry.pooled();
    BigInteger opposite = BigInteger.ZERO;
    if (whole != null && own.signum() != 0) {
      for (Map.Entry<String, BigInteger> net : nets(whole, entry.first().asset()).entrySet()) {
        // Those on our own side, such as the payer's change, got nothing of ours and gave nothing.
        if (net.getValue().signum() == -own.signum()
            && notes.ownership(net.getKey()) == Ownership.UNMARKED) {
          addresses.add(net.getKey());
          opposite = opposite.add(net.getValue().abs());
        }
      }
    }
    BigInteger pooled = own.abs().min(opposite).multiply(BigInteger.valueOf(own.signum()));
    return new Neighbours(entry.sum(direct).add(pooled), List.copyOf(addresses));
  }

  private static Map<String, BigInteger> nets(Transaction whole, Asset asset) {
    Map<String, BigInteger> nets = new LinkedHashMap<>();
    for (Move move : whole.moves()) {
      if (move.asset().id().equals(asset.id())) {
        if (move.from() != null && move.to() == null) {
          nets.merge(move.from(), move.amount().negate(), BigInteger::add);
        } else if (move.from() == null && move.to() != null) {
          nets.merge(move.to(), move.amount(), BigInteger::add);
        }
      }
    }
    return nets;
  }
}
