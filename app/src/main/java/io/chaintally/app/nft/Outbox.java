package io.chaintally.app.nft;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import io.chaintally.avro.NftMetadata;
import io.chaintally.schemas.AvroSerde;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Publishes records, and waits until the sink has stored them. So the table is the worker's only
 * state, and a stalled sink holds the worker back.
 */
final class Outbox implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final IntervalFunction LOOKS =
      IntervalFunction.ofExponentialBackoff(Duration.ofMillis(50), 1.5, Duration.ofSeconds(5));

  private final String topic;
  private final AvroSerde<NftMetadata> serde;
  private final KafkaProducer<String, byte[]> producer;
  private final StoredItems stored;
  private volatile @Nullable Exception failure;
  private @Nullable NftMetadata last;

  Outbox(Topics topics, StoredItems stored) {
    this.stored = stored;
    topic = topics.name(Topic.NFT_METADATA);
    serde = topics.serde(Topic.NFT_METADATA);
    producer = topics.producer(Map.of(ProducerConfig.LINGER_MS_CONFIG, 200));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback has its outcome.
  synchronized void send(NftMetadata item) {
    last = item;
    producer.send(
        new ProducerRecord<>(topic, StoredItems.key(item), serde.encode(item)),
        (sent, error) -> {
          if (error != null) {
            failure = error;
          }
        });
  }

  synchronized void awaitStored() throws ExecutionException, InterruptedException {
    if (last == null) {
      return;
    }
    producer.flush();
    if (failure != null) {
      throw new ExecutionException(failure);
    }
    Stopwatch waited = Stopwatch.createStarted();
    int looks = 0;
    do {
      checkState(waited.elapsed().compareTo(PATIENCE) < 0, "The sink stores no NFT metadata");
      Thread.sleep(LOOKS.apply(++looks));
    } while (!isStored(last));
    last = null;
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  private boolean isStored(NftMetadata item) {
    return stored.find(List.of(StoredItems.key(item))).values().stream()
        .anyMatch(known -> known.item().getRevision() >= item.getRevision());
  }
}
