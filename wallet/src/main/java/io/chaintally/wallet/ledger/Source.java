package io.chaintally.wallet.ledger;

import io.chaintally.ingest.rpc.Priority;
import io.chaintally.wallet.book.Subject;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where the chain is asked. It never gives a part of an answer: it throws {@link Failure} or {@link
 * NodeException} instead. Several threads use it at once.
 */
public interface Source {
  /**
   * A history.
   *
   * @param seen whole transactions that came with it
   */
  record Fetched(History history, List<Transaction> seen) {}

  /** Whether an answer of that moment will still do. Asks nothing. */
  boolean isCurrent(Instant asked);

  /** Empty if the text is neither an address nor a transaction of this network. */
  Optional<Subject> identify(String text);

  Head head();

  /** The last block that it has at or below the height. */
  Optional<Block> block(long height);

  /**
   * The history up to the top block at least.
   *
   * @param known the start of the history, all of it settled
   */
  Fetched history(String address, History known, Head head, Block top, Priority priority);

  /**
   * A transaction, if it knows it.
   *
   * @param height where a history has it
   */
  Optional<Transaction> transaction(String hash, @Nullable Long height, Priority priority);

  /** A token, by any spelling of its id. */
  Asset asset(String text);

  /** Whether the token's transfers fail to explain its balances. */
  default boolean isUnreliable(String token) {
    return false;
  }

  /** The coin, if it is all that an address can hold. Its history then gives its balance. */
  Optional<Asset> onlyAsset();

  /** Asked only of a source with more than one asset. */
  default List<Holding> holdings(String address, Block top) {
    throw new UnsupportedOperationException();
  }
}
