package io.chaintally.sink;

import com.clickhouse.client.api.Client;
import io.chaintally.avro.Price;
import io.chaintally.schemas.AvroSerde;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Copies prices from their topic to ClickHouse. It needs no lease and keeps no offset: the topic is
 * small, and a price that is stored is passed over.
 */
public final class PriceSink implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(200);

  private final Database database;
  private final AvroSerde<Price> serde;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final TopicPartition partition;
  private long copied;

  /** The kept tables must be migrated, and the topic must exist. */
  public PriceSink(Topics topics, Client client) {
    database = new Database(client, Topics.KEPT);
    serde = topics.serde(Topic.PRICES);
    partition = topics.partitions(Topic.PRICES).get(0);
    consumer = topics.consumer();
    consumer.assign(List.of(partition));
  }

  /**
   * Stores all that is committed.
   *
   * @param atLeast an offset to reach, since a commit takes a moment to show
   */
  public void catchUp(long atLeast) {
    List<TopicPartition> partitions = List.of(partition);
    long end = Math.max(atLeast, consumer.endOffsets(partitions).getOrDefault(partition, 0L));
    if (copied == 0) {
      consumer.seekToBeginning(partitions);
    } else {
      consumer.seek(partition, copied);
    }
    List<Price> prices = new ArrayList<>();
    while (consumer.position(partition) < end) {
      for (var record : consumer.poll(POLL)) {
        // The rest may be the start of another writer's import.
        if (record.offset() < end) {
          prices.add(serde.decode(record.value()));
        }
      }
    }
    if (!prices.isEmpty()) {
      store(prices);
    }
    copied = end;
  }

  /** What tells prices apart, in the topic and in the table. */
  public static String keyOf(Price price) {
    return "%s/%s/%s/%s"
        .formatted(price.getAsset(), price.getCurrency(), price.getDay(), price.getRevision());
  }

  @Override
  public void close() {
    Topics.closeNow(consumer);
  }

  private void store(List<Price> prices) {
    Set<String> stored = new HashSet<>();
    database.forEachRow(
        "SELECT concatWithSeparator('/', asset, currency, day, revision) FROM _prices",
        row -> stored.add(row.getString(1)));
    Rows rows =
        new Rows("_prices", "asset, currency, day, revision, price, source, reason, recorded_at");
    for (Price price : prices) {
      if (stored.add(keyOf(price))) {
        rows.string(price.getAsset())
            .string(price.getCurrency())
            .int32((int) LocalDate.parse(price.getDay()).toEpochDay())
            .int32(price.getRevision())
            .string(price.getPrice())
            .string(price.getSource())
            .string(price.getReason())
            .int32((int) Instant.parse(price.getRecordedAt()).getEpochSecond());
      }
    }
    database.insert(rows);
  }
}
