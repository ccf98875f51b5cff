package io.chaintally.ingest.evm;

import com.google.common.primitives.Longs;
import io.chaintally.chains.evm.Hex;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.ingest.rpc.RpcError;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Reads all logs of a range of blocks, from providers that refuse some searches and cut others
 * short without a word. Thread-safe.
 *
 * <p>The last block with logs in an answer is never trusted: the next search starts at that block.
 * So an answer that was cut off is completed, and the next one shows it if it is wrongly empty.
 */
final class LogReader {
  private static final int ASKS_IN_DOUBT = 3;

  /**
   * All logs from the first block that was asked for, in order.
   *
   * @param last lower than was asked for if there are too many logs
   */
  record Page(List<NodeLog> logs, long last) {}

  /** A contract that is known to log in a block. */
  private record Landmark(ByteBuffer contract, long height) {}

  /** The provider takes fewer contracts in one search. */
  private static final class TooManyContracts extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private final RpcClient rpc;
  private final LogFilter filter;
  private final RangeSizes sizes = new RangeSizes();
  private final AtomicReference<@Nullable Landmark> landmark = new AtomicReference<>();

  /** The widest search that is known not to be answered with nothing merely for its width. */
  private final AtomicLong provenSpan = new AtomicLong(1);

  private volatile boolean expectsLogs = true;
  private volatile long carefulUpTo = -1;

  LogReader(RpcClient rpc, LogFilter filter) {
    this.rpc = rpc;
    this.filter = filter;
  }

  int rangeLength() {
    return sizes.length();
  }

  int contractsPerSearch() {
    return sizes.contracts();
  }

  /**
   * Has every provider asked for each search up to a height, and one provider several times.
   *
   * @param contract it is known to log at {@code logHeight}
   */
  void beCareful(long upTo, String contract, long logHeight) {
    carefulUpTo = upTo;
    landmark.set(new Landmark(Hex.parse(contract), logHeight));
    provenSpan.set(1);
    sizes.startSmall();
  }

  /** Reads as far towards {@code limit} as suits the logs that were found lately. */
  Page readOn(long from, long limit) {
    return read(from, Math.min(limit, from + rangeLength() - 1));
  }

  Page read(long from, long to) {
    List<NodeLog> logs = new ArrayList<>();
    long last = to;
    List<LogFilter> parts = filter.split(sizes.contracts());
    try {
      for (LogFilter part : parts) {
        last = new Scan(part, from, last).addTo(logs);
      }
    } catch (TooManyContracts e) {
      return read(from, to);
    }
    if (parts.size() > 1) {
      long end = last;
      logs.removeIf(log -> log.height() > end);
      new LogSearch(filter, from, last).check(logs);
    }
    sizes.finished(last - from + 1, logs.stream().mapToLong(NodeLog::size).sum());
    return new Page(logs, last);
  }

  /** The searches for one filter and one range. */
  private final class Scan {
    private final LogFilter part;
    private long next;
    private long to;
    private long bytes;

    /** How many logs an earlier answer had for the next block. */
    private int unconfirmed;

    private boolean retried;
    private @Nullable Answer<List<NodeLog>> earlier;

    Scan(LogFilter part, long from, long to) {
      this.part = part;
      this.to = to;
      next = from;
    }

    /** Returns the last block that it covered. */
    long addTo(List<NodeLog> logs) {
      while (next <= to && bytes < LogSearch.MAX_BYTES / 2) {
        LogSearch search = new LogSearch(part, next, Math.min(to, next + sizes.span() - 1));
        try {
          for (NodeLog log : step(search)) {
            logs.add(log);
            bytes += log.size();
          }
        } catch (LogSearch.TooMuch e) {
          to = next + Longs.constrainToRange(e.height - next, 0, search.span() - 1) / 4;
        }
      }
      return next - 1;
    }

    /** Returns the logs that are now certain. */
    private List<NodeLog> step(LogSearch search) {
      Answer<List<NodeLog>> answer = fullestAnswer(search);
      RpcError error = answer.error();
      if (error != null && !error.isPruned() && !error.isUnsupported()) {
        if (part.contracts().size() > 1
            && error.message().toLowerCase(Locale.ROOT).contains("address")) {
          sizes.refusedContracts(part.contracts().size());
          throw new TooManyContracts();
        }
        return narrow(search, error.suggestedSpan());
      }
      List<NodeLog> found =
          answer.require("the logs of blocks %d to %d".formatted(next, search.to()));
      NavigableMap<Long, List<NodeLog>> blocks = NodeLog.byBlock(found);
      if (blocks.getOrDefault(next, List.of()).size() < unconfirmed
          || LogSearch.hasDuplicates(found)) {
        rpc.blame(answer, "it left out or repeated logs");
        retried = !retried;
        return retried ? List.of() : narrow(search, 0);
      }
      if (found.isEmpty() && !findsLogsAcross(search.span())) {
        return narrow(search, 0);
      }
      sizes.answered(search.span());
      expectsLogs = !found.isEmpty();
      if (found.isEmpty()) {
        return moveTo(search.to() + 1, 0, found);
      }
      NodeLog first = found.get(0);
      landmark.compareAndSet(null, new Landmark(first.body().getAddress(), first.height()));
      provenSpan.accumulateAndGet(search.span(), Math::max);
      if (found.size() == unconfirmed) {
        return LogSearch.looksCapped(found) ? fromReceipts() : moveTo(search.to() + 1, 0, found);
      }
      int inLastBlock = blocks.lastEntry().getValue().size();
      return moveTo(blocks.lastKey(), inLastBlock, found.subList(0, found.size() - inLastBlock));
    }

    /** Asks again where nothing was found after a stretch with logs, or where care is due. */
    private Answer<List<NodeLog>> fullestAnswer(LogSearch search) {
      boolean careful = search.from() <= carefulUpTo;
      boolean surprising = expectsLogs;
      int asks = Math.max(ASKS_IN_DOUBT, rpc.providers().size());
      Answer<List<NodeLog>> best = search.send(rpc, earlier);
      earlier = best;
      for (int i = 1;
          i < asks && count(best) >= 0 && (careful || (surprising && count(best) == 0));
          i++) {
        Answer<List<NodeLog>> other = search.send(rpc, earlier);
        earlier = other;
        if (count(other) > count(best)) {
          rpc.blame(best, "it left out logs");
          best = other;
        }
      }
      return best;
    }

    private List<NodeLog> narrow(LogSearch search, long suggested) {
      sizes.refused(search.span(), suggested);
      return search.span() > 1 ? List.of() : fromReceipts();
    }

    private List<NodeLog> fromReceipts() {
      List<NodeLog> logs = new WholeBlocks(rpc).logs(next, part);
      sizes.answered(1);
      return moveTo(next + 1, 0, logs);
    }

    private List<NodeLog> moveTo(long height, int logsSeenThere, List<NodeLog> certain) {
      next = height;
      unconfirmed = logsSeenThere;
      retried = false;
      return certain;
    }
  }

  /** Some providers answer too wide a search with nothing. One around a known log shows that. */
  private boolean findsLogsAcross(long span) {
    Landmark known = landmark.get();
    if (known == null || span <= provenSpan.get()) {
      return true;
    }
    long from = Math.max(0, known.height() - span + 1);
    LogSearch trial = new LogSearch(filter.only(List.of(known.contract())), from, from + span - 1);
    try {
      if (count(trial.send(rpc, null)) == 0) {
        return false;
      }
    } catch (LogSearch.TooMuch e) {
      // That is far from nothing.
    }
    provenSpan.accumulateAndGet(span, Math::max);
    return true;
  }

  /** -1 for an error. */
  private static int count(Answer<List<NodeLog>> answer) {
    List<NodeLog> logs = answer.result();
    return logs == null ? -1 : logs.size();
  }
}
