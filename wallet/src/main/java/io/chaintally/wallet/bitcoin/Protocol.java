package io.chaintally.wallet.bitcoin;

import io.chaintally.ingest.rpc.Priority;
import io.chaintally.wallet.ledger.Block;
import io.chaintally.wallet.ledger.History;
import io.chaintally.wallet.ledger.Posting;
import io.chaintally.wallet.ledger.Transaction;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One provider's client. Any fault is a {@link NodeException}. */
interface Protocol extends AutoCloseable {
  /**
   * An address's transactions.
   *
   * @param count how many the provider says that there are, like the balance
   * @param seen whole transactions that came with them
   */
  record Listed(List<Posting> postings, long count, BigInteger balance, List<Transaction> seen) {}

  long height(Supplier<Priority> priority);

  /** Asked only up to the height. */
  Block block(long height, Supplier<Priority> priority);

  /** It may take what is known as it is, and fetch only the rest. */
  Listed history(String address, History known, Supplier<Priority> priority);

  /** The height is given if a history has it. */
  Optional<Transaction> transaction(
      String hash, @Nullable Long height, Supplier<Priority> priority);

  @Override
  void close();
}
