package io.chaintally.ingest;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import io.chaintally.avro.Audit;
import io.chaintally.avro.IngestState;
import io.chaintally.ingest.ChainSource.Head;
import io.chaintally.schemas.LoopService;
import io.chaintally.schemas.Topics;
import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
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
   * How far indexing has come. A height is -1 while there is none.
   *
   * @param targetHeight the node's head, or the last block that was asked for if that is lower
   * @param done whether all that was asked for, or all that the node has, is readable and audited
   */
  public record Status(
      long indexedHeight, long publishedHeight, long targetHeight, long headHeight, boolean done) {
    public static final Status UNKNOWN = new Status(-1, -1, -1, -1, false);
  }

  /**
   * What to index. It outlives an ingest that fails, and its source stays open.
   *
   * @param writer tells this process from others
   */
  public record Job(
      Topics topics, ChainSource source, Auditor auditor, IndexRange range, String writer) {}

  private final Job job;
  private final ChainSource source;
  private final FramePublisher publisher;
  private final InFlight inFlight;
  private final Prefetcher prefetcher;
  private final long endHeight;
  private volatile Status status = Status.UNKNOWN;
  private volatile Head head = new Head(-1, null, -1, false);
  private int failures;

  /**
   * Checks the node and the range against what is stored, and fences any earlier ingest.
   *
   * @param epoch for topics that have no frame yet
   * @param onOpen gets what the network's first block fixes, before any is published
   */
  public static Ingest open(Job job, int epoch, Consumer<Map<String, String>> onOpen) {
    ChainSource source = job.source();
    // A process that cannot run must not stop the one that does, so it is checked first.
    IngestState before = storedState(job.topics());
    Map<String, String> earlier = before == null ? Map.of() : before.getSettings();
    source.adopt(earlier);
    long start =
        job.range().startHeight(source, before == null ? null : before.getLast().getStartHeight());
    long end = job.range().endHeight(source, start);
    Map<String, String> settings = source.open(earlier, start);
    IngestJournal journal = IngestJournal.open(job.topics(), job.writer());
    try {
      IngestState stored = journal.state();
      checkState(
          stored == null
              || (stored.getSettings().equals(settings)
                  && stored.getLast().getStartHeight() == start),
          "Another ingest set the network up meanwhile");
      if (stored != null) {
        // Names this writer at once, so that the one that it fenced gives up.
        journal.append(List.of(), settings, stored.getLast(), Map.copyOf(journal.links()));
      }
      onOpen.accept(settings);
      InFlight inFlight =
          new InFlight(job.topics(), stored == null ? 0 : stored.getLast().getSequence());
      FramePublisher publisher =
          new FramePublisher(journal, inFlight, epoch, source.family(), start, settings);
      return new Ingest(job, publisher, inFlight, end);
    } catch (RuntimeException e) {
      journal.close();
      throw e;
    }
  }

  /** As of the last committed transaction. It fences nobody. */
  public static @Nullable IngestState storedState(Topics topics) {
    return IngestJournal.committedState(topics);
  }

  /** With every transaction settled. It fences any ingest. */
  public static @Nullable IngestState settledState(Topics topics) {
    try (IngestJournal journal = IngestJournal.open(topics, "")) {
      return journal.state();
    }
  }

  private Ingest(Job job, FramePublisher publisher, InFlight inFlight, long endHeight) {
    this.job = job;
    this.publisher = publisher;
    this.inFlight = inFlight;
    this.endHeight = endHeight;
    source = job.source();
    prefetcher = new Prefetcher(source);
  }

  public Status status() {
    return status;
  }

  /** Whether the node shows no more blocks until those that it has shown are read. */
  public boolean isHeldBack() {
    return head.heldBack();
  }

  @Override
  protected void loop() throws InterruptedException {
    source.resumeAfter(top(), publisher.hashAt(top()));
    job.auditor().forgetAbove(top());
    while (isRunning()) {
      try {
        source.committed(top());
        head = source.head();
        if (top() < target()) {
          advance();
        } else if (!revertOrphans()) {
          idle();
        }
        failures = 0;
      } catch (NodeException e) {
        // A first failure is routine at the head, where a block can be replaced while it is read.
        if (++failures > 1 && isRunning()) {
          setProblem("Block %d is waiting: %s. Trying again.".formatted(top() + 1, e.getMessage()));
        }
        report(false);
        Thread.sleep(BACKOFF.apply(failures));
      }
    }
  }

  @Override
  protected void shutDown() {
    prefetcher.close();
    publisher.close();
    inFlight.close();
  }

  private long top() {
    return publisher.nextHeight() - 1;
  }

  private long target() {
    return Math.min(head.height(), endHeight);
  }

  /** Publishes blocks up to the target, or until it is time to ask for the head again. */
  private void advance() throws InterruptedException {
    Stopwatch age = Stopwatch.createStarted();
    while (top() < target() && age.elapsed().compareTo(HEAD_REFRESH) < 0) {
      if (inFlight.awaitRoom()) {
        List<Prefetcher.Fetched> blocks =
            prefetcher.take(top() + 1, target(), head, publisher.typicalFrameBytes());
        if (publisher.apply(blocks, head, target()) < blocks.size()) {
          head = source.head();
          if (!revertOrphans()) {
            discardPrefetched();
            throw new NodeException("the node's block does not link to the one before it");
          }
          return;
        }
        if (blocks.isEmpty()) {
          setProblem(
              "Block %d is waiting: the nodes are slow or limit requests.".formatted(top() + 1));
        } else {
          source.committed(top());
          failures = 0;
          setProblem(null);
          audit(false);
        }
      }
      report(false);
    }
  }

  private void idle() throws InterruptedException {
    boolean behind = head.height() < top();
    setProblem(
        behind
            ? "The node is at height %d, below %d. Waiting for it.".formatted(head.height(), top())
            : null);
    if (!behind && inFlight.awaitRoom()) {
      publisher.mark(head);
      audit(inFlight.isEmpty());
    }
    report(
        (endHeight == Long.MAX_VALUE ? !behind : top() >= endHeight) && job.auditor().isSettled());
    Thread.sleep(source.pollInterval().toMillis());
  }

  private void audit(boolean caughtUp) {
    // Holders from orphaned blocks would come into lists that no clean run has them in.
    if (publisher.isIndexOrphaned()) {
      return;
    }
    String hash = publisher.hashAt(top());
    try {
      Audit audit = hash == null ? null : job.auditor().audit(top(), hash, caughtUp);
      if (audit != null) {
        publisher.audit(audit, head, top() >= target());
      }
    } catch (NodeException e) {
      LOG.debug("An audit waits: {}", e.getMessage());
    }
  }

  /** Only a differing hash is a reorganisation: a lower head may be a node that lags. */
  private boolean revertOrphans() throws InterruptedException {
    long compared = Math.min(top(), head.height());
    long common = compared;
    while (isOrphan(common)) {
      if (common <= publisher.finalHeight()) {
        throw new FinalBlockReplaced(common);
      }
      common--;
    }
    if (common == compared) {
      return false;
    }
    LOG.info("Reorganisation: blocks {} to {} left the chain.", common + 1, top());
    publisher.revertAbove(common, head);
    discardPrefetched();
    job.auditor().forgetAbove(top());
    return true;
  }

  private boolean isOrphan(long height) {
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
    source.forgetAbove(top());
  }

  private void report(boolean allPublished) {
    inFlight.refresh();
    status =
        new Status(
            inFlight.indexedHeight(),
            top(),
            target(),
            head.height(),
            allPublished && inFlight.isEmpty());
  }
}
