package io.chaintally.app;

import com.clickhouse.client.api.Client;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.Service;
import io.chaintally.app.embedded.EmbeddedClickHouse;
import io.chaintally.app.embedded.Platform;
import io.chaintally.ingest.ChainSource;
import io.chaintally.ingest.Ingest;
import io.chaintally.schemas.TopicCreator;
import io.chaintally.schemas.Topics;
import io.chaintally.sink.Migrations;
import io.chaintally.sink.Sink;
import io.chaintally.topology.TopologyService;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One network's running stages: ingest, the topology and the sink. */
public final class Pipeline implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(40);

  private final Client clickHouse;
  private final Ingest ingest;
  private final ChainSource source;
  private final List<Service> stages = new ArrayList<>();
  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();

  /**
   * Creates what is missing in Kafka and ClickHouse, and starts the stages.
   *
   * @param stateDirectory for the topology's stores, which Kafka can restore
   */
  public Pipeline(Platform platform, NetworkPlan plan, Path stateDirectory) throws Exception {
    source = plan.source();
    Topics topics = platform.services().topics(plan.name(), plan.shards());
    clickHouse = platform.clickHouse().login(EmbeddedClickHouse.User.SINK).connect();
    try {
      CompletableFuture<Void> migrated =
          CompletableFuture.runAsync(
              () -> Migrations.apply(clickHouse, plan.name(), plan.stake() != null));
      TopicCreator.create(topics);
      start(new TopologyService(topics, plan.decoders(), stateDirectory));
      ingest =
          Ingest.open(
              new Ingest.Job(
                  topics,
                  plan.source(),
                  plan.auditor().apply(clickHouse),
                  plan.range(),
                  plan.name()),
              1);
      migrated.join();
      start(
          new Sink(
              topics,
              clickHouse,
              plan.retention(),
              plan.stake() == null ? null : plan.stake().tables()));
      start(ingest);
    } catch (Exception e) {
      close();
      throw e;
    }
  }

  public Ingest.Status status() {
    return ingest.status();
  }

  /** Completes with the error that stopped a stage. */
  public CompletableFuture<Throwable> failure() {
    return failure;
  }

  @Override
  public void close() {
    source.close();
    for (Service stage : Lists.reverse(stages)) {
      try {
        stage.stopAsync().awaitTerminated(STOP_TIMEOUT);
      } catch (TimeoutException e) {
        LOG.warn("{} did not stop in time. The next start repeats its last step.", stage);
      } catch (IllegalStateException failedEarlier) {
        // Its listener has reported that.
      }
    }
    clickHouse.close();
  }

  private void start(Service stage) {
    stage.addListener(
        new Service.Listener() {
          @Override
          public void failed(Service.State from, Throwable error) {
            failure.complete(error);
          }
        },
        MoreExecutors.directExecutor());
    stages.add(stage);
    stage.startAsync();
  }
}
