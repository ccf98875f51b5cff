package io.chaintally.app;

import static java.util.Objects.requireNonNull;

import com.clickhouse.client.api.Client;
import com.google.common.base.CharMatcher;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.avro.IngestState;
import io.chaintally.ingest.ChainSource;
import io.chaintally.ingest.FinalBlockReplaced;
import io.chaintally.ingest.Ingest;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.ProviderHealth;
import io.chaintally.schemas.Failure;
import io.chaintally.schemas.Topics;
import io.chaintally.sink.Cut;
import io.chaintally.sink.Store;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.jspecify.annotations.Nullable;

/** Opens a network's ingest each time that it starts, on one connection to the nodes. */
final class IngestStage implements AutoCloseable {
  private final NetworkPlan plan;
  private final NetworkPlan.Feed feed;
  private final Topics topics;
  private final Client clickHouse;
  private final String dbOptions;
  private final String writer = UUID.randomUUID().toString();
  private volatile @Nullable ChainSource source;
  private boolean wasFenced;

  /**
   * @param dbOptions what a {@code db} command needs to find this store
   */
  IngestStage(NetworkPlan plan, Topics topics, Client clickHouse, String dbOptions) {
    this.plan = plan;
    this.topics = topics;
    this.clickHouse = clickHouse;
    this.dbOptions = dbOptions;
    feed = requireNonNull(plan.feed());
  }

  /** Nodes that never served this network are more likely misspelt than down. */
  @CanIgnoreReturnValue
  ChainSource connect() {
    ChainSource connected = source;
    if (connected == null) {
      connected = unlessNew(feed.connect());
      source = connected;
    }
    return connected;
  }

  Ingest open() {
    IngestState stored = wasFenced ? Ingest.storedState(topics) : null;
    // The broker also fences a transaction that took too long, and then the last writer is this
    // one.
    if (wasFenced && (stored == null || !stored.getWriter().equals(writer))) {
      throw new Failure(
          "Another ingest or a db command has taken over the network " + plan.name(),
          "Run one ingest for each network");
    }
    wasFenced = false;
    Ingest.Job job =
        new Ingest.Job(topics, connect(), feed.auditor().apply(clickHouse), feed.range(), writer);
    int epoch = new Store(clickHouse, plan.name()).epoch().number();
    Consumer<Map<String, String>> save =
        settings -> new Catalog(clickHouse).put(plan.name(), plan.stored().withSource(settings));
    return unlessNew(() -> Ingest.open(job, epoch, save));
  }

  void review(Exception error) {
    wasFenced |=
        Trouble.find(error, ProducerFencedException.class) != null
            || Trouble.find(error, InvalidProducerEpochException.class) != null;
    FinalBlockReplaced replaced = Trouble.find(error, FinalBlockReplaced.class);
    if (replaced != null) {
      throw new Failure(String.valueOf(replaced.getMessage()), remedyFor(replaced), replaced);
    }
  }

  List<ProviderHealth> providers() {
    ChainSource connected = source;
    return connected == null ? List.of() : connected.providers();
  }

  /** Aborts the requests in flight. */
  @Override
  public void close() {
    ChainSource connected = source;
    if (connected != null) {
      connected.close();
    }
  }

  private <T> T unlessNew(Supplier<T> askingNodes) {
    try {
      return askingNodes.get();
    } catch (NodeException e) {
      if (new Catalog(clickHouse).find(plan.name()) != null) {
        throw e;
      }
      throw new Failure(
          CharMatcher.is('.').trimTrailingFrom(String.valueOf(e.getMessage())),
          "Then start again",
          e);
    }
  }

  private String remedyFor(FinalBlockReplaced replaced) {
    long common = lastCommonBlock(replaced.height());
    String command = common < 0 ? "reset" : "rewind --to " + common;
    return "Check that it serves the right chain. If it does, run `chaintally db %s --network %s%s`, and start again with a larger --reorg-depth if the node names no finalized block"
        .formatted(command, plan.name(), dbOptions);
  }

  /** Below a block that both have, they have all in common. -1 if they have none. */
  private long lastCommonBlock(long replaced) {
    Store store = new Store(clickHouse, plan.name());
    Cut cut = store.cut(replaced);
    if (cut == null) {
      return -1;
    }
    Retry retry =
        Retry.of(
            "header", RetryConfig.custom().maxAttempts(10).retryOnResult(Objects::isNull).build());
    long low = cut.startHeight() - 1;
    for (long high = cut.height(); low < high; ) {
      long middle = (low + high + 1) >>> 1;
      long kept = requireNonNull(store.cut(middle)).height();
      ChainSource.Header header = retry.executeSupplier(() -> connect().header(kept));
      if (header != null && header.hash().equals(store.hashAt(kept))) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low < cut.startHeight() ? -1 : requireNonNull(store.cut(low)).height();
  }
}
