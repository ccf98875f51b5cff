package io.chaintally.app.bitcoin;

import io.chaintally.app.NetworkPlan;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Tables;
import io.chaintally.chains.Moment;
import io.chaintally.chains.bitcoin.KnownCoin;
import io.chaintally.ingest.IndexRange;
import io.chaintally.ingest.bitcoin.BitcoinSettings;
import io.chaintally.sink.Retention;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** A network of the Bitcoin family to index. Starting it again resumes the same network. */
public final class BitcoinSetup {
  private static final AtomicInteger NETWORKS = new AtomicInteger();

  private final String network = "bitcoin-" + NETWORKS.incrementAndGet();

  public String network() {
    return network;
  }

  /** For simulated nodes, whose block 0 is their own. */
  public static BitcoinSettings simulated(Object... urls) {
    return BitcoinSettings.of(KnownCoin.BITCOIN_REGTEST, urls);
  }

  public Indexer start(BitcoinSettings settings, long from) throws Exception {
    IndexRange range = new IndexRange(new Moment.Height(from), null);
    return new Indexer(NetworkPlan.bitcoin(network, settings, null, range, 1, Retention.DEFAULT));
  }

  public static Map<String, Long> balances(Tables tables) {
    return amounts(tables, "SELECT address, balance FROM balances");
  }

  /** For a query that gives a key and an amount. */
  static Map<String, Long> amounts(Tables tables, String query) {
    return tables.sql(query).stream()
        .collect(Collectors.toMap(row -> row.get(0), row -> Long.valueOf(row.get(1))));
  }
}
