package io.chaintally.app;

import com.clickhouse.client.api.Client;
import io.chaintally.avro.IngestState;
import io.chaintally.ingest.Ingest;
import io.chaintally.schemas.Failure;
import io.chaintally.schemas.LostRecords;
import io.chaintally.schemas.TopicCreator;
import io.chaintally.schemas.Topics;
import io.chaintally.sink.Commit;
import io.chaintally.sink.Epoch;
import io.chaintally.sink.Migrations;
import io.chaintally.sink.Store;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Makes a network's tables and topics ready for ingest, and notices when they do not agree. */
record Provisioning(Client clickHouse, Topics topics, StoredNetwork network) {
  void createWhatIsMissing() throws ExecutionException, InterruptedException {
    CompletableFuture<Void> migrated =
        CompletableFuture.runAsync(
            () -> Migrations.apply(clickHouse, topics.network(), network.stake() != null));
    try {
      TopicCreator.create(topics);
    } finally {
      migrated.get();
    }
  }

  /** Throws {@link LostRecords} if the topics do not go on from what ClickHouse has. */
  void checkTopics() {
    Store store = new Store(clickHouse, topics.network());
    Epoch epoch = store.epoch();
    if (epoch.step() == Epoch.Step.LOADING) {
      throw new Failure(
          "A restore of %s was cut short".formatted(topics.network()),
          "Run `chaintally db restore` again, or `chaintally db reset`");
    }
    if (epoch.step() == Epoch.Step.CUTTING) {
      throw new LostRecords("A rewind, a restore or a reset was cut short");
    }
    Commit commit = store.lastCommit();
    if (commit == null) {
      return;
    }
    Map<TopicPartition, Long> ends = offsets(commit, OffsetSpec.latest());
    Map<TopicPartition, Long> starts = offsets(commit, OffsetSpec.earliest());
    commit
        .offsets()
        .forEach(
            (partition, next) -> {
              if (next > ends.getOrDefault(partition, 0L)) {
                throw new LostRecords(
                    "Kafka lacks records of %s that ClickHouse has stored".formatted(partition));
              }
              if (next < starts.getOrDefault(partition, 0L)) {
                throw new LostRecords(
                    "Kafka has dropped records of %s that ClickHouse lacks".formatted(partition));
              }
            });
    // The first look fences nobody, and can miss a transaction whose marker is on its way.
    if (!covers(Ingest.storedState(topics), commit)
        && !covers(Ingest.settledState(topics), commit)) {
      throw new LostRecords("Kafka lacks frames that ClickHouse has stored");
    }
  }

  private Map<TopicPartition, Long> offsets(Commit commit, OffsetSpec which) {
    return topics.offsets(commit.offsets().keySet(), which, IsolationLevel.READ_UNCOMMITTED);
  }

  private static boolean covers(@Nullable IngestState state, Commit commit) {
    return state != null
        && state.getLast().getEpoch() == commit.epoch()
        && state.getLast().getSequence() >= commit.sequence();
  }
}
