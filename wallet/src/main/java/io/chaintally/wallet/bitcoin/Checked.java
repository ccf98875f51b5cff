package io.chaintally.wallet.bitcoin;

import com.google.common.base.Suppliers;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.ingest.NodeException;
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

/** A provider that is believed only if it serves our chain and agrees with its own totals. */
final class Checked implements AutoCloseable {
  private final Chain chain;
  private final Supplier<Protocol> protocol;
  private final boolean namesItsChain;
  private volatile @Nullable Protocol opened;
  private volatile long height = -1;

  Checked(Chain chain, Endpoint endpoint) {
    this.chain = chain;
    namesItsChain = endpoint.kind() == Endpoint.Kind.BLOCKCHAIR;
    chain.requireServedBy(endpoint.kind());
    // An HTTP client takes longer to make than an answer from the cache.
    protocol =
        Suppliers.memoize(
            () -> {
              opened =
                  switch (endpoint.kind()) {
                    case ESPLORA -> new Esplora(chain, endpoint);
                    case ELECTRUM -> new Electrum(chain, endpoint);
                    case BLOCKCHAIR -> new Blockchair(chain, endpoint);
                  };
              return opened;
            });
  }

  /** Another chain would give empty or wrong histories, so the first call checks which it is. */
  @CanIgnoreReturnValue
  long height(Supplier<Priority> priority) {
    long now = protocol.get().height(priority);
    if (height < 0
        && !namesItsChain
        && !chain.isFollowedBy(now, at -> protocol.get().block(at, priority).hash())) {
      throw new NodeException("serves another chain than " + chain);
    }
    height = now;
    return now;
  }

  Optional<Block> block(long at, Supplier<Priority> priority) {
    return reaches(at, priority)
        ? Optional.of(protocol.get().block(at, priority))
        : Optional.empty();
  }

  Protocol.Listed history(String address, History known, long top, Supplier<Priority> priority) {
    if (!reaches(top, priority)) {
      throw new NodeException("has only block %d of %d".formatted(height, top));
    }
    Protocol.Listed listed = protocol.get().history(address, known, priority);
    if (fault(listed) != null) {
      // A block may have come between two requests, or the known part may be another's view.
      listed = protocol.get().history(address, History.NONE, priority);
    }
    String fault = fault(listed);
    if (fault != null) {
      throw new NodeException(fault);
    }
    return listed;
  }

  Optional<Transaction> transaction(String hash, @Nullable Long at, Supplier<Priority> priority) {
    if (height < 0 && !namesItsChain) {
      height(priority);
    }
    Optional<Transaction> found = protocol.get().transaction(hash, at, priority);
    Fields.check(found.map(one -> one.hash().equals(hash)).orElse(true), "transaction " + hash);
    return found;
  }

  @Override
  public void close() {
    Protocol used = opened;
    if (used != null) {
      used.close();
    }
  }

  private boolean reaches(long wanted, Supplier<Priority> priority) {
    return height >= wanted || height(priority) >= wanted;
  }

  private static @Nullable String fault(Protocol.Listed listed) {
    List<Posting> postings = listed.postings();
    long distinct = postings.stream().map(Posting::transaction).distinct().count();
    if (distinct != listed.count() || distinct != postings.size()) {
      return "listed %d transactions, and says that there are %d"
          .formatted(distinct, listed.count());
    }
    BigInteger sum =
        postings.stream().map(Posting::amount).reduce(BigInteger.ZERO, BigInteger::add);
    return sum.equals(listed.balance())
        ? null
        : "listed transactions that add up to %s, and says that the balance is %s"
            .formatted(sum, listed.balance());
  }
}
