package io.chaintally.ingest;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.MoreExecutors;
import io.chaintally.avro.IngestState;
import io.chaintally.ingest.ChainSource.Head;
import io.chaintally.schemas.Failure;
import io.chaintally.schemas.LoopService;
import io.chaintally.schemas.Topics;
import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows a node: publishes its blocks in order, and reverts those that leave its chain. */
public final class Ingest extends LoopService {
  private static final Logger LOG = LoggerFactory.getLogger(Ingest.class);
  private static final Duration HEAD_REFRESH = Duration.ofSeconds(2);
  private static final IntervalFunction BACKOFF =
      IntervalFunction.ofExponentialRandomBackoff(
          Duration.ofMillis(100), 2, Duration.ofSeconds(20));

  /**
   * How far indexing has come.
   *
   * @param indexedHeight -1 before the first block
   * @param done whether all that was asked for, or all that the node has, is readable
   */
  public record Status(long indexedHeight, long targetHeight, boolean done) {}

  private final ChainSource source;
  private final FramePublisher publisher;
  private final InFlight inFlight;
  private final Prefetcher prefetcher;
  private final long endHeight;
  private volatile Status status = new Status(-1, -1, false);
  private int failures;
  private boolean nodeBehind;

  /** Checks the node and the range against what is stored, and fences any earlier ingest. */
  public static Ingest open(Topics topics, ChainSource source, IndexRange range) {
    IngestJournal journal = IngestJournal.open(topics);
    try {
      IngestState stored = journal.state();
      long start =
          range.startHeight(source, stored == null ? null : stored.getLast().getStartHeight());
      long end = range.endHeight(source, start);
      Map<String, String> settings =
          source.open(stored == null ? Map.of() : stored.getSettings(), start);
      InFlight inFlight = new InFlight(topics, stored == null ? 0 : stored.getLast().getSequence());
      FramePublisher publisher =
          new FramePublisher(journal, inFlight, source.family(), start, settings);
      return new Ingest(source, publisher, inFlight, end);
    } catch (RuntimeException e) {
      journal.close();
      throw e;
    }
  }

  private Ingest(ChainSource source, FramePublisher publisher, InFlight inFlight, long endHeight) {
    this.source = source;
    this.publisher = publisher;
    this.inFlight = inFlight;
    this.endHeight = endHeight;
    prefetcher = new Prefetcher(source);
    addListener(
        new Listener() {
          @Override
          public void stopping(State from) {
            source.close();
          }
        },
        MoreExecutors.directExecutor());
  }

  public Status status() {
    return status;
  }

  @Override
  protected void loop() throws InterruptedException {
    while (isRunning()) {
      try {
        source.committed(publisher.nextHeight() - 1);
        step(source.head());
        failures = 0;
      } catch (NodeException e) {
        discardPrefetched();
        // A first failure is routine at the head, where a block can be replaced while it is read.
        if (++failures > 1 && isRunning()) {
          LOG.warn(
              "Block {} is waiting: {}. Trying again.", publisher.nextHeight(), e.getMessage());
        }
        report(status.targetHeight(), false);
        Thread.sleep(BACKOFF.apply(failures));
      }
    }
  }

  @Override
  protected void shutDown() {
    source.close();
    prefetcher.close();
    publisher.close();
    inFlight.close();
  }

  private void step(Head head) throws InterruptedException {
    long target = Math.min(head.height(), endHeight);
    if (publisher.nextHeight() <= target) {
      advance(head, target);
    } else if (!revertOrphans(head)) {
      idle(head, target);
    }
  }

  /** Publishes blocks up to the target, or until it is time to ask for the head again. */
  private void advance(Head head, long target) throws InterruptedException {
    Stopwatch age = Stopwatch.createStarted();
    while (publisher.nextHeight() <= target && age.elapsed().compareTo(HEAD_REFRESH) < 0) {
      inFlight.awaitRoom();
      List<Prefetcher.Fetched> blocks =
          prefetcher.take(publisher.nextHeight(), target, head, publisher.typicalFrameBytes());
      if (publisher.apply(blocks, head, target) < blocks.size()) {
        if (!revertOrphans(source.head())) {
          throw new NodeException("the node's block does not link to the one before it");
        }
        return;
      }
      source.committed(publisher.nextHeight() - 1);
      failures = 0;
      report(target, false);
    }
  }

  private void idle(Head head, long target) throws InterruptedException {
    long top = publisher.nextHeight() - 1;
    boolean behind = head.height() < top;
    if (behind && !nodeBehind) {
      LOG.warn("The node is at height {}, below {}. Waiting for it.", head.height(), top);
    }
    nodeBehind = behind;
    if (!behind) {
      publisher.mark(head);
    }
    report(target, endHeight == Long.MAX_VALUE ? !behind : top >= endHeight);
    Thread.sleep(source.pollInterval().toMillis());
  }

  /** Only a differing hash is a reorganisation: a lower head may be a node that lags. */
  private boolean revertOrphans(Head head) throws InterruptedException {
    long compared = Math.min(publisher.nextHeight() - 1, head.height());
    long common = compared;
    while (isOrphan(common, head)) {
      if (common <= publisher.finalHeight()) {
        throw new Failure(
            "The node replaced block %d, which was final".formatted(common),
            "Check that it serves the same chain; if it does, index into a new --data folder with"
                + " a larger --reorg-depth");
      }
      common--;
    }
    if (common == compared) {
      return false;
    }
    LOG.info(
        "Reorganisation: blocks {} to {} left the chain.", common + 1, publisher.nextHeight() - 1);
    publisher.revertAbove(common, head);
    discardPrefetched();
    return true;
  }

  private boolean isOrphan(long height, Head head) {
    String published = publisher.hashAt(height);
    if (published == null) {
      return false;
    }
    if (height == head.height() && head.hash() != null) {
      return !published.equals(head.hash());
    }
    ChainSource.Header header = source.header(height);
    if (header == null) {
      throw new NodeException("the node lacks block " + height);
    }
    return !published.equals(header.hash());
  }

  private void discardPrefetched() throws InterruptedException {
    prefetcher.discard();
    source.forgetAbove(publisher.nextHeight() - 1);
  }

  private void report(long target, boolean allPublished) {
    inFlight.refresh();
    status = new Status(inFlight.indexedHeight(), target, allPublished && inFlight.isEmpty());
  }
}
