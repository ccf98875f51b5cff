package io.chaintally.ingest.algorand;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chaintally.avro.AlgorandRound;
import io.chaintally.schemas.Failure;
import java.util.concurrent.Phaser;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RoundFetcherTest {
  @Test
  void asksADistantServerForManyRoundsAtOnceAndKeepsTheirOrder() {
    Phaser allInFlight = new Phaser(8);
    LongFunction<NodeRound> server =
        round -> {
          allInFlight.arriveAndAwaitAdvance();
          return new NodeRound(
              new BlockHeader(Packed.NIL.fields(), "hash" + round), new AlgorandRound());
        };

    try (RoundFetcher fetcher = new RoundFetcher(server, false)) {
      assertThat(fetcher.fetch(1, 8))
          .map(round -> round.header().hash())
          .isEqualTo(IntStream.rangeClosed(1, 8).mapToObj(round -> "hash" + round).toList());
    }
  }

  @Test
  void passesOnAFailureAsItIs() {
    Failure failure = new Failure("A round is lost", "Pass another node");
    LongFunction<NodeRound> server =
        round -> {
          throw failure;
        };

    try (RoundFetcher fetcher = new RoundFetcher(server, false)) {
      assertThatThrownBy(() -> fetcher.fetch(1, 3)).isSameAs(failure);
    }
  }
}
