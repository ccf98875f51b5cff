package io.chaintally.sink;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.chaintally.avro.Indexed;
import io.chaintally.schemas.AvroSerde;
import io.chaintally.schemas.LoopService;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Copies whole frames from the topics to ClickHouse: in large batches, or at once at the head. */
public final class Sink extends LoopService {
  private static final Duration MAX_BATCH_AGE = Duration.ofSeconds(4);
  private static final long MAX_BATCH_BYTES = 128 << 20;
  private static final Duration POLL = Duration.ofMillis(250);

  private final Topics topics;
  private final BatchWriter writer;
  private final FrameReader reader;
  private final DiskReserve disk;
  private final Housekeeping housekeeping;
  private final KafkaProducer<String, byte[]> producer;
  private final AvroSerde<Indexed> indexedSerde;
  private final FactRows facts = new FactRows();
  private final StakeRows stakeRows = new StakeRows();
  private final StateRows state = new StateRows();
  private @Nullable Commit committed;

  /**
   * Takes over from any other sink. The network's database must be migrated.
   *
   * @param stake null if the network has none
   * @param diskReserve the free bytes below which it pauses
   */
  public Sink(
      Topics topics,
      Lease lease,
      Retention retention,
      @Nullable StakeSettings stake,
      long diskReserve)
      throws InterruptedException {
    this.topics = topics;
    Database database = lease.take();
    checkState(
        Epoch.newest(database).step() == Epoch.Step.DONE, "A rewind or a restore is under way");
    writer = new BatchWriter(database, stake == null ? null : new StakeDerivation(database, stake));
    disk = new DiskReserve(database, diskReserve);
    committed = writer.recover();
    reader = new FrameReader(topics, committed);
    housekeeping = new Housekeeping(topics, database, retention);
    producer = topics.producer(Map.of());
    indexedSerde = topics.serde(Topic.INDEXED);
  }

  @Override
  protected void loop() throws ExecutionException, InterruptedException {
    if (committed != null) {
      // A setting may have been turned on since.
      writer.derive(committed);
      announce(committed);
    }
    while (isRunning()) {
      long bytesBefore = reader.bytes();
      WholeFrame first = reader.next(POLL);
      if (first != null) {
        awaitDiskSpace();
        committed = writeBatch(first, bytesBefore + MAX_BATCH_BYTES);
        announce(committed);
      }
      tidy();
    }
  }

  private void awaitDiskSpace() throws ExecutionException, InterruptedException {
    for (setProblem(disk.shortage()); problem() != null; setProblem(disk.shortage())) {
      tidy();
      Thread.sleep(POLL.toMillis());
    }
  }

  private void tidy() throws ExecutionException, InterruptedException {
    if (committed != null && housekeeping.runIfDue(committed)) {
      // A sink that was taken over may have had the last word there.
      announce(committed);
    }
  }

  @Override
  protected void shutDown() {
    reader.close();
    housekeeping.close();
    producer.close(Duration.ZERO);
  }

  private Commit writeBatch(WholeFrame first, long byteLimit) {
    Stopwatch age = Stopwatch.createStarted();

    WholeFrame last = first;
    for (WholeFrame frame = first; ; ) {
      if (frame != null) {
        facts.add(frame);
        stakeRows.add(frame);
        state.add(frame);
        last = frame;
      } else if (last.header().getCaughtUp()) {
        break;
      }
      if (reader.bytes() >= byteLimit || age.elapsed().compareTo(MAX_BATCH_AGE) >= 0) {
        break;
      }
      frame = reader.next(last.header().getCaughtUp() ? Duration.ZERO : POLL);
    }
    Commit commit = Commit.after(last.header(), reader);
    List<Rows> tables =
        ImmutableList.copyOf(Iterables.concat(facts.tables(), stakeRows.tables(), state.drain()));
    writer.write(tables, commit, last.contents());
    tables.forEach(Rows::clear);
    return commit;
  }

  private void announce(Commit commit) throws ExecutionException, InterruptedException {
    Indexed indexed = new Indexed(commit.epoch(), commit.sequence(), commit.height());
    producer
        .send(
            new ProducerRecord<>(
                topics.name(Topic.INDEXED), "indexed", indexedSerde.encode(indexed)))
        .get();
  }
}
