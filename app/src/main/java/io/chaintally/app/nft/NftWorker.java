package io.chaintally.app.nft;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.query.GenericRecord;
import com.google.common.base.Stopwatch;
import io.chaintally.ingest.Ingest;
import io.chaintally.schemas.LoopService;
import io.chaintally.schemas.Topics;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;

/** Reads the metadata of the NFT items in the index, beside ingest and only while that keeps up. */
public final class NftWorker extends LoopService {
  /** A fast chain is always a few blocks ahead. */
  private static final int NEAR_HEAD = 32;

  private static final Duration TICK = Duration.ofMillis(500);

  private static final String NEWEST =
      """
      SELECT sequence, epoch, (SELECT count() FROM _nft_refreshes) AS requests
      FROM _commits ORDER BY sequence DESC LIMIT 1
      """;

  private final NftJob job;
  private final Topics topics;
  private final Queries queries;
  private final Supplier<Ingest.Status> ingest;

  public NftWorker(NftJob job, Topics topics, Client clickHouse, Supplier<Ingest.Status> ingest) {
    this.job = job;
    this.topics = topics;
    this.ingest = ingest;
    queries = new Queries(clickHouse, topics.network());
  }

  @Override
  protected void loop() throws ExecutionException, InterruptedException {
    try {
      while (isRunning()) {
        workThrough((int) awaitIndex().getLong("epoch"));
      }
    } finally {
      job.setWorking(false);
    }
  }

  private void workThrough(int epoch) throws ExecutionException, InterruptedException {
    StoredItems stored = new StoredItems(queries, epoch, job.settings().outside());
    Agenda agenda = new Agenda(job.settings());
    try (Outbox outbox = new Outbox(topics, stored);
        Rounds rounds = new Rounds(job, stored, outbox, agenda, this::mayWork)) {
      Intake intake = new Intake(stored, outbox, agenda);
      for (GenericRecord index = awaitIndex();
          index.getLong("epoch") == epoch;
          index = awaitIndex()) {
        intake.catchUpTo(index.getLong("sequence"));
        if (index.getLong("requests") > 0) {
          intake.takeRequests();
        }
        // New blocks are looked at once in an interval, however short the rounds are.
        Stopwatch sinceLook = Stopwatch.createStarted();
        Duration interval = job.settings().interval();
        do {
          job.setCollections(agenda.size());
        } while (mayWork()
            && rounds.run(intake.position())
            && sinceLook.elapsed().compareTo(interval) < 0);
        Thread.sleep(Math.max(0, interval.minus(sinceLook.elapsed()).toMillis()));
      }
    }
  }

  private GenericRecord awaitIndex() throws InterruptedException {
    for (; ; Thread.sleep(TICK.toMillis())) {
      List<GenericRecord> newest = mayWork() ? queries.rows(NEWEST, Map.of()) : List.of();
      job.setWorking(!newest.isEmpty());
      if (!newest.isEmpty()) {
        return newest.get(0);
      }
    }
  }

  private boolean mayWork() {
    return isRunning() && keepsUp(ingest.get());
  }

  static boolean keepsUp(Ingest.Status status) {
    return status.done()
        || (status.indexedHeight() >= 0
            && status.targetHeight() - status.indexedHeight() <= NEAR_HEAD);
  }
}
