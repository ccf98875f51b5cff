package io.chaintally.wallet.report;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.wallet.book.Notebook;
import io.chaintally.wallet.book.Notes;
import io.chaintally.wallet.ledger.ChainView;
import io.chaintally.wallet.ledger.Ledger;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fills the cache in the background, one request at a time and behind anything a user waits for.
 */
public final class Prefetch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Prefetch.class);

  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(new ThreadFactoryBuilder().setDaemon(true).build());
  private final Set<String> queued = ConcurrentHashMap.newKeySet();

  /** Fetches all that any report on the owned addresses needs. */
  public static void fill(ChainView chain, Notes notes) {
    chain.holdings(notes.owned());
    new Effects(chain, (asset, day) -> Optional.empty(), day -> true).neighbours(notes);
  }

  /** Does nothing if the network is waiting for its turn already. */
  public void request(String network, Ledger ledger, Notebook notes) {
    if (queued.add(network)) {
      thread.execute(
          () -> {
            queued.remove(network);
            try {
              Notes now = notes.read();
              if (!now.owned().isEmpty()) {
                fill(ledger.view(Ledger.Freshness.RECENT, Priority.BACKGROUND), now);
              }
            } catch (RuntimeException e) {
              // The command that needs the data will ask again, and report what goes wrong.
              LOG.debug("Prefetching stopped", e);
            }
          });
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
