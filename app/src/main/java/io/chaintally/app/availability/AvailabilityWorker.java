package io.chaintally.app.availability;

import static java.util.Objects.requireNonNull;

import com.clickhouse.client.api.Client;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.chaintally.api.Commit;
import io.chaintally.api.Database;
import io.chaintally.api.Row;
import io.chaintally.avro.Inclusion;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.evm.availability.EvNode;
import io.chaintally.schemas.AvroSerde;
import io.chaintally.schemas.LoopService;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes the Celestia heights of indexed blocks. The table of them is its only lasting state.
 */
public final class AvailabilityWorker extends LoopService {
  private static final Logger LOG = LoggerFactory.getLogger(AvailabilityWorker.class);
  private static final Duration IDLE = Duration.ofMillis(500);
  private static final int AT_ONCE = 8;

  private static final String STORED =
      """
      SELECT min(height) AS first, max(height) AS last FROM (
          SELECT height, toInt64(height) - toInt64(rowNumberInAllBlocks()) AS run
          FROM (SELECT height FROM _availability FINAL ORDER BY height))
      GROUP BY run SETTINGS max_threads = 1
      """;
  private static final String TIMES =
      """
      SELECT height, time FROM _blocks_at(position = {position:UInt64})
      WHERE height BETWEEN {first:UInt64} AND {last:UInt64}
      """;

  private final EvNode node;
  private final Topics topics;
  private final Database database;
  private final AvroSerde<Inclusion> serde;

  public AvailabilityWorker(EvNode node, Topics topics, Client clickHouse) {
    this.node = node;
    this.topics = topics;
    database = new Database(clickHouse, topics.network());
    serde = topics.serde(Topic.AVAILABILITY);
  }

  @Override
  protected void loop() throws ExecutionException, InterruptedException {
    ExecutorService askers =
        Executors.newFixedThreadPool(
            AT_ONCE,
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("ev-node-%d").build());
    KafkaProducer<String, byte[]> producer = topics.producer(Map.of());
    try {
      while (isRunning()) {
        Commit commit = Commit.newest(database);
        if (commit.indexedHeight() == null) {
          Thread.sleep(IDLE.toMillis());
        } else {
          workThrough(commit.epoch(), askers, producer);
        }
      }
    } finally {
      askers.shutdownNow();
      producer.close(Duration.ZERO);
    }
  }

  private void workThrough(
      long epoch, ExecutorService askers, KafkaProducer<String, byte[]> producer)
      throws ExecutionException, InterruptedException {
    Worklist work = new Worklist();
    database.forEachRow(
        STORED, Map.of(), run -> work.noteAsked(run.number("first"), run.number("last")));
    for (Commit commit = Commit.newest(database);
        commit.epoch() == epoch && commit.indexedHeight() != null;
        commit = Commit.newest(database)) {
      List<Long> heights = next(work, commit);
      if (heights.isEmpty()) {
        work.retryWhenDue(Instant.now());
        Thread.sleep(IDLE.toMillis());
      } else {
        List<Inclusion> found = ask(heights, commit, askers);
        publish(found, producer);
        Sets.difference(
                Set.copyOf(heights), Set.copyOf(Lists.transform(found, Inclusion::getHeight)))
            .forEach(work::noteMissed);
      }
    }
  }

  private List<Long> next(Worklist work, Commit commit) {
    try {
      long first = Math.max(requireNonNull(commit.startHeight()), node.prunedHeight() + 1);
      long last = Math.min(requireNonNull(commit.indexedHeight()), node.includedHeight());
      setProblem(null);
      return work.take(first, last);
    } catch (NodeException e) {
      setProblem("%s waits: %s.".formatted(serviceName(), e.getMessage()));
      return List.of();
    }
  }

  @Override
  protected String serviceName() {
    return topics.network() + "'s data availability";
  }

  /** Leaves out the blocks that the node cannot place now. */
  private List<Inclusion> ask(List<Long> heights, Commit commit, ExecutorService askers)
      throws ExecutionException, InterruptedException {
    Map<Long, Future<EvNode.@Nullable Placement>> answers =
        Maps.toMap(heights, height -> askers.submit(() -> node.placement(height)));
    List<Inclusion> found = new ArrayList<>();
    String trouble = "it lacks them";
    for (Row block :
        database.rows(
            TIMES,
            Map.of(
                "position",
                commit.position(),
                "first",
                heights.get(0),
                "last",
                Iterables.getLast(heights)))) {
      long height = block.number("height");
      EvNode.Placement placement;
      try {
        placement = requireNonNull(answers.get(height)).get();
      } catch (ExecutionException e) {
        if (!(e.getCause() instanceof NodeException cause)) {
          throw e;
        }
        trouble = cause.getMessage();
        continue;
      }
      if (placement != null && placement.seconds() != block.time("time").getEpochSecond()) {
        trouble =
            "its blocks have other times than the indexed ones. Check that --evnode is of the same chain as --rpc";
      } else if (placement != null && placement.isIncluded()) {
        found.add(
            new Inclusion(
                (int) commit.epoch(), height, placement.headerHeight(), placement.dataHeight()));
      }
    }
    if (found.size() < heights.size()) {
      LOG.warn(
          "{}: the ev-node {} placed {} of the blocks {} to {}, and is asked for the rest later: {}.",
          topics.network(),
          node,
          found.size(),
          heights.get(0),
          Iterables.getLast(heights),
          trouble);
    }
    found.sort(Comparator.comparingLong(Inclusion::getHeight));
    return found;
  }

  private void publish(List<Inclusion> found, KafkaProducer<String, byte[]> producer)
      throws ExecutionException, InterruptedException {
    List<Future<?>> sent = new ArrayList<>();
    for (Inclusion each : found) {
      sent.add(
          producer.send(
              new ProducerRecord<>(
                  topics.name(Topic.AVAILABILITY),
                  Long.toString(each.getHeight()),
                  serde.encode(each))));
    }
    for (Future<?> each : sent) {
      each.get();
    }
  }
}
