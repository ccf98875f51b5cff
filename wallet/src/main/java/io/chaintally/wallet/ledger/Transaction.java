package io.chaintally.wallet.ledger;

import static java.util.Objects.requireNonNullElse;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A whole transaction.
 *
 * @param height null while it is in no block, like the time
 * @param failed or voided
 * @param unknownInputs how many inputs the moves lack
 */
public record Transaction(
    String hash,
    @Nullable Long height,
    @Nullable Long time,
    List<Move> moves,
    @Nullable Fee fee,
    boolean failed,
    int unknownInputs) {

  /**
   * What it cost.
   *
   * @param payer who is charged on top of the moves. Null if the moves include it
   */
  public record Fee(Asset asset, BigInteger amount, @Nullable String payer) {}

  public List<Move> inputs() {
    return moves.stream().filter(Move::isInput).toList();
  }

  public List<Move> outputs() {
    return moves.stream().filter(Move::isOutput).toList();
  }

  /** What it does to the address, once it is in a block. */
  public List<Posting> postings(String address) {
    long at = requireNonNullElse(height, -1L);
    long when = requireNonNullElse(time, 0L);
    List<Posting> postings = new ArrayList<>();
    moves.forEach(move -> postings.addAll(move.postings(address, hash, at, when)));
    if (fee != null && address.equals(fee.payer())) {
      Posting.Kind kind = failed ? Posting.Kind.FEE_OF_FAILURE : Posting.Kind.FEE;
      postings.add(new Posting(kind, hash, at, when, fee.asset(), fee.amount().negate(), null));
    }
    return postings;
  }
}
