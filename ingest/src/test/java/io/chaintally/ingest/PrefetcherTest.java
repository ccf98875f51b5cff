package io.chaintally.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.chaintally.avro.Frame;
import io.chaintally.ingest.rpc.ProviderHealth;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PrefetcherTest {
  private static final int BLOCKS_OF_RUN = 8;
  private static final int FRAME_BYTES = (2 << 20) / BLOCKS_OF_RUN;

  private final Source source = new Source();
  private final Prefetcher prefetcher = new Prefetcher(source);

  @AfterEach
  void stop() {
    prefetcher.close();
  }

  @Test
  void aFailingBlockIsReportedAndRetriedWhileLaterOnesAreKept() throws Exception {
    source.broken.add(5L);
    List<Long> taken = new ArrayList<>();

    assertThatThrownBy(() -> takeUpTo(39, taken)).hasMessage("block 5 is broken");
    assertThatThrownBy(() -> takeUpTo(39, taken)).hasMessage("block 5 is broken");
    assertThat(taken).containsExactly(0L, 1L, 2L, 3L, 4L);
    await().until(() -> source.fetched.contains(39L));
    source.broken.clear();
    try {
      takeUpTo(39, taken);
    } catch (NodeException failedBeforeItWasMended) {
      takeUpTo(39, taken);
    }

    assertThat(taken).isEqualTo(LongStream.range(0, 40).boxed().toList());
    assertThat(source.fetched).doesNotHaveDuplicates();
  }

  @Test
  void runsBeyondAHeadThatFellBackAreDropped() throws Exception {
    source.broken.addAll(List.of(0L, 6L, 7L));
    List<Long> taken = new ArrayList<>();
    assertThatThrownBy(() -> takeUpTo(7, taken)).isInstanceOf(NodeException.class);

    source.broken.remove(0L);
    takeUpTo(5, taken);

    assertThat(taken).containsExactly(0L, 1L, 2L, 3L, 4L, 5L);
  }

  @Test
  void asManyRunsAreFetchedAtOnceAsTheProvidersTake() throws Exception {
    source.concurrency = 12;
    source.together = new CountDownLatch(12);

    takeUpTo(12 * BLOCKS_OF_RUN - 1, new ArrayList<>());

    assertThat(source.fetched).hasSize(12 * BLOCKS_OF_RUN);
  }

  @Test
  void whatFollowsARangeThatEndedEarlyIsNotSkipped() throws Exception {
    source.rangeLength = 10;
    List<Long> taken = new ArrayList<>();
    for (long next = 0; next <= 59; next = Iterables.getLast(taken) + 1) {
      prefetcher
          .take(next, 59, new ChainSource.Head(99, "head", 49), FRAME_BYTES)
          .forEach(fetched -> taken.add(fetched.block().height()));
    }
    assertThat(taken).isEqualTo(LongStream.range(0, 60).boxed().toList());
  }

  @Test
  void theBytesAheadAreBounded() {
    source.concurrency = 32;
    source.broken.add(0L);

    assertThatThrownBy(() -> prefetcher.take(0, 1_000, head(1_000), 8 << 20))
        .isInstanceOf(NodeException.class);

    await().until(() -> source.fetched.size() >= 5);
    assertThat(source.fetched).containsExactlyInAnyOrder(1L, 2L, 3L, 4L, 5L);
  }

  private void takeUpTo(long to, List<Long> taken) throws InterruptedException {
    while (taken.size() <= to) {
      prefetcher
          .take(taken.size(), to, head(to), FRAME_BYTES)
          .forEach(fetched -> taken.add(fetched.block().height()));
    }
  }

  private static ChainSource.Head head(long height) {
    return new ChainSource.Head(height, "head", -1);
  }

  private static final class Source implements ChainSource {
    final Set<Long> broken = ConcurrentHashMap.newKeySet();
    final List<Long> fetched = new CopyOnWriteArrayList<>();
    int concurrency = 4;
    int rangeLength;
    CountDownLatch together = new CountDownLatch(0);

    @Override
    public List<SourceBlock> fetch(long from, int count) {
      together.countDown();
      Uninterruptibles.awaitUninterruptibly(together);
      List<Long> heights = LongStream.range(from, from + count).boxed().toList();
      for (long height : heights) {
        if (broken.contains(height)) {
          throw new NodeException("block " + height + " is broken");
        }
      }
      fetched.addAll(heights);
      return heights.stream().map(height -> new SourceBlock(height, "", new Frame())).toList();
    }

    @Override
    public int rangeLength() {
      return rangeLength;
    }

    @Override
    public List<SourceBlock> fetchFinal(long from, int count) {
      return fetch(from, Math.min(count, 7));
    }

    @Override
    public List<ProviderHealth> providers() {
      return List.of(new ProviderHealth("node", "ok", null, 0, 0, 0, 0, 1, concurrency, 0, null));
    }

    @Override
    public String family() {
      return "test";
    }

    @Override
    public Map<String, String> open(Map<String, String> stored, long startHeight) {
      return stored;
    }

    @Override
    public Head head() {
      throw new UnsupportedOperationException();
    }

    @Override
    public Header header(long height) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void forgetAbove(long height) {}

    @Override
    public Duration pollInterval() {
      return Duration.ZERO;
    }

    @Override
    public void close() {}
  }
}
