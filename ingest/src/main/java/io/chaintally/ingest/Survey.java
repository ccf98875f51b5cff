package io.chaintally.ingest;

import com.google.common.base.Stopwatch;
import io.chaintally.avro.Frame;
import io.chaintally.chains.Moment;
import io.chaintally.ingest.rpc.ProviderHealth;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.apache.avro.message.RawMessageEncoder;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/** Looks at the blocks that ingest would fetch, and tells the source of no progress. */
public final class Survey {
  /** Eighths of the range, in an order that covers it however soon it is cut short. */
  private static final List<Integer> PLACES = List.of(4, 0, 6, 2, 7, 3, 5, 1);

  private static final Duration TIME_LIMIT = Duration.ofSeconds(20);

  /** What fetching some blocks took. */
  public record Cost(long blocks, long transactions, long requests, long calls, Duration time) {
    static final Cost NONE = new Cost(0, 0, 0, 0, Duration.ZERO);

    public Cost plus(Cost other) {
      return new Cost(
          blocks + other.blocks,
          transactions + other.transactions,
          requests + other.requests,
          calls + other.calls,
          time.plus(other.time));
    }

    public Cost scaledTo(long count) {
      double factor = blocks == 0 ? 0 : (double) count / blocks;
      return new Cost(
          count,
          Math.round(transactions * factor),
          Math.round(requests * factor),
          Math.round(calls * factor),
          Duration.ofMillis(Math.round(time.toMillis() * factor)));
    }
  }

  /**
   * Runs of blocks, fetched as ingest fetches them.
   *
   * @param first pays once for the tokens that most blocks use
   * @param parallel how many runs ingest would fetch at once
   */
  public record Sample(Cost first, Cost later, int runs, int parallel) {
    /** Of fetching this many blocks, one run after another. */
    public Cost costOf(long blocks) {
      return later.blocks() == 0
          ? first.scaledTo(blocks)
          : first.plus(later.scaledTo(blocks - first.blocks()));
    }
  }

  private final ChainSource source;
  private final long start;
  private final long last;
  private final long finalHeight;

  /**
   * Checks the node and the range against what is stored, as ingest does.
   *
   * @param storedStart null for a network with no block
   */
  public Survey(
      ChainSource source,
      IndexRange range,
      Map<String, String> stored,
      @Nullable Long storedStart) {
    this.source = source;
    // Before the start is known: with a seed loaded, asking for the head moves a follower on.
    ChainSource.Head newest = source.head();
    long head = newest.height();
    finalHeight = newest.finalHeight();
    long end = range.endHeight(source, 0);
    start = range.startHeight(source, storedStart);
    last = Math.min(head, new IndexRange(null, new Moment.Height(end)).endHeight(source, start));
    source.open(stored, start);
  }

  public long start() {
    return start;
  }

  /** The last block that is wanted and that the node has. */
  public long last() {
    return last;
  }

  /**
   * Fetches the block at {@code next}, and runs from all over the range up to {@link #last}.
   *
   * @param callsPerSecond keeps the runs short where calls are scarce
   */
  public Sample sample(long next, int callsPerSecond) throws IOException {
    Stopwatch clock = Stopwatch.createStarted();
    // A seed fits the start block only once ingest has brought it up to there.
    long from = next == start && start > 0 ? Math.min(next + 1, last) : next;
    List<SourceBlock> fetched = new ArrayList<>();
    Cost first = fetch(from++, 1, fetched);
    Cost later = Cost.NONE;
    long count = last - from + 1;
    int runs = 0;
    for (int place : PLACES) {
      long low = from + count * place / PLACES.size();
      long size = from + count * (place + 1) / PLACES.size() - low;
      if (size > 0 && (runs < 2 || clock.elapsed().compareTo(TIME_LIMIT) < 0)) {
        // The first block can be an empty one, so a short run finds the size of the others.
        int usual = runs == 0 ? 2 : Prefetcher.runLength(typicalBytes(fetched));
        int range = source.rangeLength();
        int length = (int) Math.min(size, range > 0 ? range : Math.min(usual, callsPerSecond));
        fetched.clear();
        Cost cost = fetch(low + (size - length) / 2, length, fetched);
        if (++runs <= 2) {
          first = first.plus(cost);
        } else {
          later = later.plus(cost);
        }
      }
    }
    return new Sample(first, later, runs + 1, Prefetcher.threadsFor(source));
  }

  private Cost fetch(long from, int count, List<SourceBlock> into) {
    List<ProviderHealth> before = source.providers();
    Stopwatch clock = Stopwatch.createStarted();
    List<SourceBlock> blocks =
        from + count - 1 <= finalHeight
            ? source.fetchFinal(from, count)
            : source.fetch(from, count);
    Duration time = clock.elapsed();
    List<ProviderHealth> after = source.providers();
    into.addAll(blocks);
    return new Cost(
        blocks.get(blocks.size() - 1).height() - from + 1,
        blocks.stream().mapToLong(block -> transactionsIn(block.frame())).sum(),
        sum(after, ProviderHealth::requests) - sum(before, ProviderHealth::requests),
        sum(after, ProviderHealth::calls) - sum(before, ProviderHealth::calls),
        time);
  }

  private static long sum(List<ProviderHealth> providers, ToLongFunction<ProviderHealth> count) {
    return providers.stream().mapToLong(count).sum();
  }

  private static int transactionsIn(Frame frame) {
    SpecificRecordBase block = blockIn(frame);
    return block.hasField("transactions") ? ((List<?>) block.get("transactions")).size() : 0;
  }

  private static int typicalBytes(List<SourceBlock> blocks) throws IOException {
    long bytes = 0;
    for (SourceBlock each : blocks) {
      SpecificRecordBase block = blockIn(each.frame());
      bytes +=
          new RawMessageEncoder<>(block.getSpecificData(), block.getSchema())
              .encode(block)
              .remaining();
    }
    return (int) (bytes / blocks.size());
  }

  /** A frame that has no header yet has one record: the block of its family. */
  private static SpecificRecordBase blockIn(Frame frame) {
    return frame.getSchema().getFields().stream()
        .map(field -> frame.get(field.pos()))
        .filter(SpecificRecordBase.class::isInstance)
        .map(SpecificRecordBase.class::cast)
        .findFirst()
        .orElseThrow();
  }
}
