package io.chaintally.wallet.bitcoin;

import io.chaintally.chains.ChainFormat;
import io.chaintally.ingest.rpc.Conversations;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.schemas.Failure;
import io.chaintally.wallet.book.Subject;
import io.chaintally.wallet.ledger.Asset;
import io.chaintally.wallet.ledger.Block;
import io.chaintally.wallet.ledger.Head;
import io.chaintally.wallet.ledger.History;
import io.chaintally.wallet.ledger.Source;
import io.chaintally.wallet.ledger.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Bitcoin without an index. An answer that contradicts itself goes to the next provider. */
public final class Providers implements Source, AutoCloseable {
  public static final String USUAL_NETWORK = "bitcoin";

  /** About a block's time. */
  private static final Duration TIP_LASTS = Duration.ofMinutes(10);

  private static final int SETTLING_BLOCKS = 6;

  private final Chain chain;
  private final List<Checked> clients = new ArrayList<>();
  private final Conversations<Checked> pool;
  private final Conversations<Checked>.Topic<Long> heights;
  private final Conversations<Checked>.Topic<Block> blocks;
  private final Conversations<Checked>.Topic<Protocol.Listed> histories;
  private final Conversations<Checked>.Topic<Transaction> transactions;

  /** Asks nothing yet. */
  public Providers(String networkName, List<Endpoint> endpoints) {
    chain = Chain.named(networkName);
    Map<Provider, Checked> byProvider = new LinkedHashMap<>();
    endpoints.forEach(one -> byProvider.put(one.provider(), new Checked(chain, one)));
    clients.addAll(byProvider.values());
    pool = new Conversations<>(byProvider);
    heights = pool.topic();
    blocks = pool.topic();
    histories = pool.topic();
    transactions = pool.topic();
  }

  @Override
  public boolean isCurrent(Instant asked) {
    return Duration.between(asked, Instant.now()).abs().compareTo(TIP_LASTS) < 0;
  }

  @Override
  public Optional<Subject> identify(String text) {
    return chain.identify(text);
  }

  @Override
  public Head head() {
    long height =
        heights
            .ask("", Priority.USER, (client, priority) -> Optional.of(client.height(priority)))
            .orElseThrow();
    return new Head(
        height, height - SETTLING_BLOCKS, chain.toString(), "", List.of(), List.of(), List.of());
  }

  @Override
  public Optional<Block> block(long height) {
    return blocks.ask(height, Priority.USER, (client, priority) -> client.block(height, priority));
  }

  @Override
  public Fetched history(String address, History known, Head head, Block top, Priority priority) {
    Protocol.Listed listed =
        histories
            .ask(
                List.of(address, top),
                priority,
                (client, now) -> Optional.of(client.history(address, known, top.height(), now)))
            .orElseThrow();
    return new Fetched(new History(listed.postings(), head.settled(), List.of()), listed.seen());
  }

  @Override
  public Optional<Transaction> transaction(String hash, @Nullable Long height, Priority priority) {
    return transactions.ask(hash, priority, (client, now) -> client.transaction(hash, height, now));
  }

  @Override
  public Optional<Asset> onlyAsset() {
    return Optional.of(chain.asset());
  }

  @Override
  public Asset asset(String text) {
    if (text.equalsIgnoreCase(ChainFormat.NATIVE)) {
      return chain.asset();
    }
    throw new Failure("The only token of " + chain + " is its coin", "Name it `native`");
  }

  @Override
  public void close() {
    pool.close();
    clients.forEach(Checked::close);
  }
}
