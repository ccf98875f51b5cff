package io.chaintally.wallet.ledger;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A transfer, an input (which has no {@code to}) or an output (which has no {@code from}).
 *
 * @param index an output's number in its transaction
 * @param fee whether it pays the account that collects the chain's fees
 */
public record Move(
    @Nullable String from,
    @Nullable String to,
    Asset asset,
    BigInteger amount,
    @Nullable Integer index,
    boolean fee) {

  public Move(
      @Nullable String from,
      @Nullable String to,
      Asset asset,
      BigInteger amount,
      @Nullable Integer index) {
    this(from, to, asset, amount, index, false);
  }

  /** Also one that nobody can spend. */
  @JsonIgnore
  public boolean isOutput() {
    return from == null && (to != null || index != null);
  }

  @JsonIgnore
  public boolean isInput() {
    return to == null && !isOutput();
  }

  /** What it does to the address. Nothing if it is not a party, and two if it pays itself. */
  public List<Posting> postings(String address, String transaction, long height, long time) {
    Posting.Kind kind = from == null || to == null ? Posting.Kind.POOLED : Posting.Kind.TRANSFER;
    List<Posting> postings = new ArrayList<>();
    if (address.equals(from)) {
      postings.add(
          fee
              ? new Posting(
                  Posting.Kind.FEE, transaction, height, time, asset, amount.negate(), null)
              : new Posting(kind, transaction, height, time, asset, amount.negate(), to));
    }
    if (address.equals(to)) {
      postings.add(new Posting(kind, transaction, height, time, asset, amount, from));
    }
    return postings;
  }
}
