package io.chaintally.sink;

import static com.google.common.base.Preconditions.checkState;

import com.clickhouse.client.api.Client;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.chaintally.avro.Inclusion;
import io.chaintally.avro.NftMetadata;
import io.chaintally.schemas.AvroSerde;
import io.chaintally.schemas.LoopService;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/**
 * Copies what is no part of the frames to ClickHouse: NFT metadata and data availability. It has a
 * thread of its own, so that no block waits for an image. It needs no lease, since a record may be
 * stored any number of times.
 */
public final class SideSink extends LoopService {
  static final String AVAILABILITY = "_availability";

  /** Lets records gather, since each insert makes a part. */
  private static final Duration PAUSE = Duration.ofMillis(250);

  private static final Duration IDLE_WAIT = Duration.ofSeconds(10);

  private static final Duration PURGE_INTERVAL = Duration.ofDays(1);

  private final Topics topics;
  private final Database database;
  private final DiskReserve disk;

  /**
   * The network's database must be migrated.
   *
   * @param diskReserve that of the sink. This stops at twice as much, and leaves the rest to blocks
   */
  public SideSink(Topics topics, Client client, long diskReserve) {
    this.topics = topics;
    database = new Database(client, topics.network());
    disk = new DiskReserve(database, 2 * diskReserve);
  }

  @Override
  protected void loop() throws InterruptedException {
    NftTables nfts = new NftTables(database);
    AvroSerde<NftMetadata> items = topics.serde(Topic.NFT_METADATA);
    AvroSerde<Inclusion> inclusions = topics.serde(Topic.AVAILABILITY);
    KafkaConsumer<byte[], byte[]> consumer =
        topics.consumer(
            Map.of(
                ConsumerConfig.GROUP_ID_CONFIG,
                topics.prefix() + "side-sink",
                ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG,
                false,
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                "earliest",
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                8 << 20,
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                (int) IDLE_WAIT.toMillis()));
    try {
      consumer.assign(
          ImmutableList.copyOf(
              Iterables.concat(
                  topics.partitions(Topic.NFT_METADATA), topics.partitions(Topic.AVAILABILITY))));
      Instant purgeDue = Instant.EPOCH;
      while (isRunning()) {
        if (Instant.now().isAfter(purgeDue)) {
          nfts.purgeImages();
          purgeDue = Instant.now().plus(PURGE_INTERVAL);
        }
        ConsumerRecords<byte[], byte[]> records = consumer.poll(IDLE_WAIT);
        if (!records.isEmpty()) {
          awaitDiskSpace();
          Epoch epoch = Epoch.newest(database);
          checkState(epoch.step() == Epoch.Step.DONE, "A rewind or a restore is under way");
          write(values(records, Topic.AVAILABILITY, inclusions), epoch);
          nfts.write(values(records, Topic.NFT_METADATA, items), epoch);
          consumer.commitSync();
          Thread.sleep(PAUSE.toMillis());
        }
      }
    } finally {
      Topics.closeNow(consumer);
    }
  }

  @Override
  protected String serviceName() {
    return "Storing NFT metadata and data availability";
  }

  private void awaitDiskSpace() throws InterruptedException {
    while (disk.shortage() != null) {
      setProblem(
          "NFT metadata and data availability are not stored while less than twice --disk-reserve is free.");
      Thread.sleep(IDLE_WAIT.toMillis());
    }
    setProblem(null);
  }

  private <T extends SpecificRecord> Iterable<T> values(
      ConsumerRecords<byte[], byte[]> records, Topic<T> topic, AvroSerde<T> serde) {
    return Iterables.transform(
        records.records(topics.name(topic)), record -> serde.decode(record.value()));
  }

  private void write(Iterable<Inclusion> inclusions, Epoch epoch) {
    Rows rows = new Rows(AVAILABILITY, "height, header_height, data_height");
    for (Inclusion each : inclusions) {
      if (each.getEpoch() == epoch.number()) {
        rows.int64(each.getHeight()).int64(each.getHeaderHeight()).int64(each.getDataHeight());
      }
    }
    database.insert(rows);
  }
}
