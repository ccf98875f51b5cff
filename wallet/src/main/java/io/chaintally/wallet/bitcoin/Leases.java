package io.chaintally.wallet.bitcoin;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import io.chaintally.wallet.book.Note;
import io.chaintally.wallet.book.Ownership;
import io.chaintally.wallet.ledger.Move;
import io.chaintally.wallet.ledger.Transaction;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The entries of {@code pool auction leases}. One transaction settles a batch for many traders. */
final class Leases {
  static final String ACCOUNT = "Pool account";

  /**
   * @param gain what our leases in it added to our account
   */
  private record Batch(Dump.Item item, Transaction transaction, BigInteger gain) {}

  private Leases() {}

  static void add(Draft draft, List<Dump.Item> leases) {
    Map<String, Batch> batches = new LinkedHashMap<>();
    Set<Dump.Outpoint> seen = new HashSet<>();
    for (Dump.Item lease : leases) {
      Dump.Outpoint point = lease.outpoint("channel_point");
      if (seen.add(point)) {
        draft
            .confirmed(lease, point.hash())
            .map(whole -> new Batch(lease, whole, addChannel(draft, lease, whole, point.index())))
            .ifPresent(
                batch ->
                    batches.merge(
                        point.hash(),
                        batch,
                        (one, other) ->
                            new Batch(
                                one.item(), one.transaction(), one.gain().add(other.gain()))));
      }
    }
    batches.values().stream()
        .sorted(Comparator.comparingLong(batch -> requireNonNull(batch.transaction().height())))
        .forEach(batch -> follow(draft, batch));
  }

  /** Returns the lease's effect on the account. The seller funds the channel. */
  private static BigInteger addChannel(Draft draft, Dump.Item lease, Transaction whole, int index) {
    boolean bought = lease.flag("purchased");
    Move channel = Draft.output(lease, whole, index);
    draft.channel(whole, channel, lease.text("channel_node_key"), !bought);
    BigInteger buyersPart =
        lease.json().has("self_chan_balance") ? lease.amount("self_chan_balance") : BigInteger.ZERO;
    BigInteger paid = lease.amount("premium_sat").add(buyersPart);
    BigInteger fees = lease.amount("execution_fee_sat").add(lease.amount("chain_fee_sat"));
    return (bought ? paid.negate() : paid.subtract(channel.amount())).subtract(fees);
  }

  /** The account's new output has what its old one had, and the gain. */
  private static void follow(Draft draft, Batch batch) {
    List<Move> ours =
        batch.transaction().inputs().stream()
            .filter(
                one -> one.from() != null && draft.book().ownership(one.from()) == Ownership.OWNED)
            .toList();
    Optional<Move> next =
        Draft.onlyOutputOf(batch.transaction(), Draft.sum(ours).add(batch.gain()));
    if (ours.isEmpty() || next.isEmpty()) {
      draft.skip(
          batch.item(), "the pool account's new output was not found. Import listchaintxns too");
      return;
    }
    String known = Strings.nullToEmpty(draft.book().ofAddress(requireNonNull(ours.get(0).from())));
    draft.owned(next.get().to(), known.startsWith(ACCOUNT) ? known : ACCOUNT, Note.Weight.IMPORTED);
  }
}
