package io.chaintally.ingest.algorand;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.RestClient;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/** Fetches a run of rounds. Each takes a request, so a distant server needs many in flight. */
final class RoundFetcher implements AutoCloseable {
  private final LongFunction<NodeRound> server;
  private final boolean local;
  private final ExecutorService threads =
      Executors.newFixedThreadPool(
          RestClient.CONNECTIONS,
          new ThreadFactoryBuilder().setNameFormat("round-%d").setDaemon(true).build());

  /** A local server is asked in the caller's thread: it answers faster than threads hand over. */
  RoundFetcher(LongFunction<NodeRound> server, boolean local) {
    this.server = server;
    this.local = local;
  }

  List<NodeRound> fetch(long first, long last) {
    LongStream numbers = LongStream.rangeClosed(first, last);
    if (local) {
      return numbers.mapToObj(server).toList();
    }
    List<Future<NodeRound>> futures =
        numbers.mapToObj(round -> threads.submit(() -> server.apply(round))).toList();
    try {
      List<NodeRound> rounds = new ArrayList<>();
      for (Future<NodeRound> future : futures) {
        rounds.add(future.get());
      }
      return rounds;
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new NodeException("interrupted", e);
    } finally {
      futures.forEach(future -> future.cancel(true));
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
