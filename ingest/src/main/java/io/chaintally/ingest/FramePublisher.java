package io.chaintally.ingest;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import io.chaintally.avro.Audit;
import io.chaintally.avro.Frame;
import io.chaintally.avro.FrameHeader;
import io.chaintally.avro.FrameKind;
import io.chaintally.avro.IngestState;
import io.chaintally.ingest.ChainSource.Head;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Numbers frames and keeps the top of the published chain, down to the final block. */
final class FramePublisher implements AutoCloseable {

  private static final Duration MARK_INTERVAL = Duration.ofSeconds(5);

  private final IngestJournal journal;
  private final InFlight inFlight;
  private final Map<String, String> settings;
  private final NavigableMap<Long, String> hashes;
  private final Stopwatch sinceLastFrame = Stopwatch.createUnstarted();
  private FrameHeader last;
  private long lastRevert;
  private int typicalFrameBytes = 1 << 20;

  FramePublisher(
      IngestJournal journal,
      InFlight inFlight,
      int epoch,
      String family,
      long startHeight,
      Map<String, String> settings) {
    this.journal = journal;
    this.inFlight = inFlight;
    this.settings = settings;
    hashes = new TreeMap<>(journal.links());
    IngestState stored = journal.state();
    last =
        stored != null
            ? stored.getLast()
            : new FrameHeader(
                epoch, 0L, FrameKind.MARK, family, startHeight, -1L, "", -1L, -1L, false);
  }

  long nextHeight() {
    return hashes.isEmpty() ? last.getStartHeight() : hashes.lastKey() + 1;
  }

  long finalHeight() {
    return last.getFinalHeight();
  }

  /** Null below the final block and below the start. */
  @Nullable String hashAt(long height) {
    return hashes.get(height);
  }

  int typicalFrameBytes() {
    return typicalFrameBytes;
  }

  /** Publishes blocks while each links to the one before, and returns how many did. */
  int apply(List<Prefetcher.Fetched> blocks, Head head, long target) {
    List<Frame> frames = new ArrayList<>();
    int applied = 0;
    for (Prefetcher.Fetched fetched : blocks) {
      SourceBlock block = fetched.block();
      String parent = hashes.get(block.height() - 1);
      String named = block.frame().getParentHash();
      if (parent != null && named != null && !parent.equals(named)) {
        break;
      }
      hashes.put(block.height(), block.hash());
      boolean caughtUp = block.height() >= target && !head.heldBack();
      block.frame().setHeader(next(FrameKind.APPLY, fetched.finalHeight(), head, caughtUp));
      frames.add(block.frame());
      block.audits().forEach(audit -> frames.add(frameOf(audit, head, caughtUp)));
      applied++;
    }
    if (!frames.isEmpty()) {
      typicalFrameBytes = (int) ((typicalFrameBytes + publish(frames) / frames.size()) / 2);
    }
    return applied;
  }

  void audit(Audit audit, Head head, boolean caughtUp) {
    publish(List.of(frameOf(audit, head, caughtUp)));
  }

  private Frame frameOf(Audit audit, Head head, boolean caughtUp) {
    Frame frame = withoutBlock(next(FrameKind.AUDIT, -1, head, caughtUp));
    frame.setAudit(audit);
    return frame;
  }

  void revertAbove(long height, Head head) {
    List<Frame> frames = new ArrayList<>();
    while (nextHeight() - 1 > height) {
      frames.add(withoutBlock(next(FrameKind.REVERT, -1, head, false)));
      hashes.pollLastEntry();
    }
    lastRevert = last.getSequence();
    publish(frames);
  }

  /** Whether ClickHouse may still show a block that has been taken back. */
  boolean isIndexOrphaned() {
    return inFlight.indexedSequence() < lastRevert;
  }

  /** Reports a new head or final height. The top block must be known to be on the node's chain. */
  void mark(Head head) {
    if (hashes.isEmpty()) {
      return;
    }
    long finalHeight = Math.min(hashes.lastKey(), head.finalHeight());
    boolean changed = finalHeight > finalHeight() || head.height() != last.getHeadHeight();
    boolean due =
        !sinceLastFrame.isRunning() || sinceLastFrame.elapsed().compareTo(MARK_INTERVAL) > 0;
    if (changed && due) {
      publish(List.of(withoutBlock(next(FrameKind.MARK, finalHeight, head, true))));
    }
  }

  @Override
  public void close() {
    journal.close();
  }

  /** The header of the next frame, which is about the top block. */
  private FrameHeader next(FrameKind kind, long finalHeight, Head head, boolean caughtUp) {
    Map.Entry<Long, String> top = requireNonNull(hashes.lastEntry());
    last =
        new FrameHeader(
            last.getEpoch(),
            last.getSequence() + 1,
            kind,
            last.getChain(),
            last.getStartHeight(),
            top.getKey(),
            top.getValue(),
            Math.max(finalHeight, finalHeight()),
            head.height(),
            caughtUp);
    return last;
  }

  private long publish(List<Frame> frames) {
    hashes.headMap(finalHeight(), false).clear();
    long bytes = journal.append(frames, settings, last, hashes);
    inFlight.add(last.getSequence(), bytes);
    sinceLastFrame.reset().start();
    return bytes;
  }

  private static Frame withoutBlock(FrameHeader header) {
    Frame frame = new Frame();
    frame.setHeader(header);
    return frame;
  }
}
