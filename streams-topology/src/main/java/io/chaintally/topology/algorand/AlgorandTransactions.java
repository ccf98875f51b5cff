package io.chaintally.topology.algorand;

import static java.util.Objects.requireNonNullElse;

import io.chaintally.avro.AlgorandTransaction;
import io.chaintally.avro.Transaction;
import io.chaintally.chains.algorand.AlgorandFormat;
import io.chaintally.chains.algorand.Digests;
import io.chaintally.schemas.Amounts;
import io.chaintally.topology.DecodedBlock;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists a round's transactions, inner ones included, and the transfers that they make. */
final class AlgorandTransactions {
  private final AlgorandTokens tokens;
  private final DecodedBlock block;

  AlgorandTransactions(AlgorandTokens tokens, DecodedBlock block) {
    this.tokens = tokens;
    this.block = block;
  }

  void addAll(List<AlgorandTransaction> all) {
    int topLevel = 0;
    for (AlgorandTransaction source : all) {
      Transaction transaction = describe(source);
      Integer parent = source.getParent();
      if (parent == null) {
        topLevel++;
      } else {
        transaction.setIssuedBy(Digests.text(all.get(parent).getId()));
      }
      block.add(transaction);
      transfer(source, transaction.getHash(), source.getReceiver(), source.getAmount());
      transfer(source, transaction.getHash(), source.getCloseTo(), source.getCloseAmount());
    }
    block.block().setTransactions(topLevel);
  }

  private static Transaction describe(AlgorandTransaction source) {
    Transaction transaction = new Transaction();
    transaction.setHash(Digests.text(source.getId()));
    transaction.setType(source.getType());
    transaction.setFrom(AlgorandFormat.address(source.getSender()));
    if (source.getReceiver() != null) {
      transaction.setTo(AlgorandFormat.address(source.getReceiver()));
    }
    // A transaction that fails never enters a block.
    transaction.setSuccess(true);
    transaction.setValue(source.getAsset() == null ? source.getAmount() : ByteBuffer.allocate(0));
    transaction.setFee(source.getFee());
    transaction.setInput(source.getNote());
    transaction.setLogs(List.of());
    return transaction;
  }

  /**
   * Moving nothing is no transfer: that is how an account opts in, and the asset need not exist.
   */
  private void transfer(
      AlgorandTransaction source,
      String hash,
      @Nullable ByteBuffer to,
      @Nullable ByteBuffer amount) {
    if (to == null || amount == null || !amount.hasRemaining()) {
      return;
    }
    block.transfer(
        source.getAsset() == null ? tokens.algo() : tokens.asset(source.getAsset()),
        hash,
        AlgorandFormat.address(requireNonNullElse(source.getClawbackFrom(), source.getSender())),
        AlgorandFormat.address(to),
        Amounts.unsigned(amount));
  }
}
