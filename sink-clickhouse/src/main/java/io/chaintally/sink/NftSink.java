package io.chaintally.sink;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.clickhouse.client.api.Client;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.chaintally.avro.NftAttribute;
import io.chaintally.avro.NftContent;
import io.chaintally.avro.NftImage;
import io.chaintally.avro.NftMetadata;
import io.chaintally.schemas.AvroSerde;
import io.chaintally.schemas.LoopService;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Copies NFT metadata to ClickHouse, in a thread of its own so that no block waits for an image. It
 * needs no lease: the highest revision of an item wins, however often and late a record comes.
 */
public final class NftSink extends LoopService {
  static final String METADATA = "_nft_metadata";
  static final ImmutableList<String> TABLES =
      ImmutableList.of(METADATA, "_nft_images", "_nft_refreshes");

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
  public NftSink(Topics topics, Client client, long diskReserve) {
    this.topics = topics;
    database = new Database(client, topics.network());
    disk = new DiskReserve(database, 2 * diskReserve);
  }

  @Override
  protected void loop() throws InterruptedException {
    AvroSerde<NftMetadata> serde = topics.serde(Topic.NFT_METADATA);
    KafkaConsumer<byte[], byte[]> consumer =
        topics.consumer(
            Map.of(
                ConsumerConfig.GROUP_ID_CONFIG,
                topics.prefix() + "nft-sink",
                ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG,
                false,
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                "earliest",
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                8 << 20,
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                (int) IDLE_WAIT.toMillis()));
    try {
      consumer.assign(topics.partitions(Topic.NFT_METADATA));
      Instant purgeDue = Instant.EPOCH;
      while (isRunning()) {
        if (Instant.now().isAfter(purgeDue)) {
          purgeImages();
          purgeDue = Instant.now().plus(PURGE_INTERVAL);
        }
        ConsumerRecords<byte[], byte[]> records = consumer.poll(IDLE_WAIT);
        if (!records.isEmpty()) {
          awaitDiskSpace();
          write(Iterables.transform(records, record -> serde.decode(record.value())));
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
    return "Storing NFT metadata";
  }

  /** In the writing thread, since a new image is stored before the row that names it. */
  private void purgeImages() {
    database.deleteAny(
        "_nft_images",
        "cityHash64(hash) NOT IN (SELECT cityHash64(assumeNotNull(image_hash)) FROM _nft_metadata FINAL)");
  }

  private void awaitDiskSpace() throws InterruptedException {
    while (disk.shortage() != null) {
      setProblem("NFT metadata is not stored while less than twice --disk-reserve is free.");
      Thread.sleep(IDLE_WAIT.toMillis());
    }
    setProblem(null);
  }

  private void write(Iterable<NftMetadata> items) {
    Epoch epoch = Epoch.newest(database);
    checkState(epoch.step() == Epoch.Step.DONE, "A rewind or a restore is under way");
    Rows images = new Rows("_nft_images", "hash, type, data");
    Rows rows =
        new Rows(
            METADATA,
            "contract, item_id, revision, epoch, sequence, position, standard, state, uri, error, "
                + "attempts, next_attempt_at, needs_outside, name, description, image, image_hash, "
                + "fetched_at, trait_types, trait_values");
    for (NftMetadata item : items) {
      if (item.getEpoch() == epoch.number()) {
        add(item, rows, images);
      }
    }
    // First, so that no row names an image that cannot be read yet.
    database.insert(images);
    database.insert(rows);
  }

  private static void add(NftMetadata item, Rows rows, Rows images) {
    rows.string(item.getContract())
        .uint256(new BigInteger(item.getItemId()))
        .int64(item.getRevision())
        .int32(item.getEpoch())
        .int64(item.getSequence())
        .int64(item.getPosition())
        .string(item.getStandard())
        .string(item.getState().name())
        .nullableString(item.getUri())
        .nullableString(item.getError())
        .int32(item.getAttempts())
        .nullableInt64(millis(item.getNextAttemptAt()))
        .bool(item.getNeedsOutside());
    NftContent content =
        requireNonNullElse(
            item.getContent(), new NftContent(null, null, null, List.of(), null, ""));
    rows.nullableString(content.getName())
        .nullableString(content.getDescription())
        .nullableString(content.getImage())
        .nullableString(content.getImageHash())
        .nullableInt64(millis(Strings.emptyToNull(content.getFetchedAt())));
    List<NftAttribute> attributes = content.getAttributes();
    rows.length(attributes.size());
    attributes.forEach(attribute -> rows.string(attribute.getTraitType()));
    rows.length(attributes.size());
    attributes.forEach(attribute -> rows.string(attribute.getValue()));
    NftImage copy = item.getImageCopy();
    if (copy != null) {
      images
          .string(requireNonNull(content.getImageHash()))
          .string(copy.getType())
          .bytes(copy.getData());
    }
  }

  private static @Nullable Long millis(@Nullable String time) {
    return time == null ? null : Instant.parse(time).toEpochMilli();
  }
}
