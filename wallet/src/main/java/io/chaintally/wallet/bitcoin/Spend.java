package io.chaintally.wallet.bitcoin;

import io.chaintally.wallet.ledger.Asset;
import io.chaintally.wallet.ledger.Move;
import io.chaintally.wallet.ledger.Transaction;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts a transaction together from its inputs and outputs, whichever provider sent them. */
final class Spend {
  @SuppressWarnings("ArrayRecordComponent") // Parts are never compared.
  private record Part(byte[] script, BigInteger amount, @Nullable Integer output) {}

  private final Chain chain;
  private final String hash;
  private final List<Part> parts = new ArrayList<>();
  private int outputs;

  Spend(Chain chain, String hash) {
    this.chain = chain;
    this.hash = hash;
  }

  void input(byte[] script, BigInteger amount) {
    add(new Part(script, amount, null));
  }

  /** In their order. */
  void output(byte[] script, BigInteger amount) {
    add(new Part(script, amount, outputs++));
  }

  /** By the script, as Esplora and Electrum count: an output to a bare key is not among them. */
  BigInteger changeOf(byte[] script) {
    BigInteger sum = BigInteger.ZERO;
    for (Part part : parts) {
      if (Arrays.equals(chain.owners().scriptIn(part.script()), script)) {
        sum = part.output() == null ? sum.subtract(part.amount()) : sum.add(part.amount());
      }
    }
    return sum;
  }

  /**
   * Takes null for both while it is in no block. Without inputs it is a coinbase, and has no fee.
   */
  Transaction transaction(@Nullable Long height, @Nullable Long time) {
    Asset coin = chain.asset();
    List<Move> moves = new ArrayList<>();
    BigInteger fee = BigInteger.ZERO;
    for (Part part : parts) {
      String owner = chain.owners().of(part.script());
      boolean isInput = part.output() == null;
      moves.add(
          new Move(
              isInput ? owner : null, isInput ? null : owner, coin, part.amount(), part.output()));
      fee = isInput ? fee.add(part.amount()) : fee.subtract(part.amount());
    }
    boolean coinbase = parts.size() == outputs;
    Fields.check(outputs > 0 && (coinbase || fee.signum() >= 0), "inputs and outputs of " + hash);
    return new Transaction(
        hash,
        height,
        time,
        moves,
        coinbase ? null : new Transaction.Fee(coin, fee, null),
        false,
        0);
  }

  private void add(Part part) {
    Fields.check(part.amount().signum() >= 0, "amount in " + hash);
    parts.add(part);
  }
}
