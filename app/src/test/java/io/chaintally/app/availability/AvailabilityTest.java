package io.chaintally.app.availability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.clickhouse.client.api.Client;
import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.api.Route;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.served.Contract;
import io.chaintally.app.served.Served;
import io.chaintally.app.testing.EventStream;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.OtherApi;
import io.chaintally.app.testing.Stack;
import io.chaintally.ingest.evm.availability.EvNode;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class AvailabilityTest {
  @Test
  void blocksAreBackfilledRetriedShownAndAnnounced() throws Exception {
    EvmChain chain = new EvmChain(ChainConfig.small(10));
    chain.mine(30);
    try (EvmNode node = EvmNode.start(chain);
        StandInEvNode evNode = new StandInEvNode(chain)) {
      evNode.pruned = 3;
      evNode.included = 20;
      evNode.lacking.add(10L);
      evNode.ofAnotherChain.add(12L);
      NetworkPlan plan =
          Indexer.of(node.url()).plan().withEvNode(new EvNode(new Provider(evNode.url()), 1000));
      try (Indexer indexer = new Indexer(plan)) {
        indexer.awaitBlock(30, chain.head().hash());
        awaitRows(
            indexer, LongStream.rangeClosed(4, 20).filter(height -> height != 10 && height != 12));

        assertThat(indexer.get("/availability").get("data").toString())
            .isEqualTo(
                "{\"newest\":{\"height\":20,\"headerHeight\":8000003,\"dataHeight\":8000003},\"included\":15,\"pending\":10,\"unknown\":5}");
        assertThat(indexer.get("/blocks/19").at("/data/availability").toString())
            .isEqualTo("{\"state\":\"included\",\"headerHeight\":8000003,\"dataHeight\":8000004}");
        Map<Long, String> states = new HashMap<>();
        indexer
            .get("/blocks")
            .get("data")
            .forEach(
                block ->
                    states.put(
                        block.get("height").asLong(), block.at("/availability/state").asText()));
        assertThat(states)
            .containsAllEntriesOf(
                Map.of(0L, "", 3L, "unknown", 4L, "included", 12L, "unknown", 21L, "pending"));
        assertThat(get(indexer, "/" + indexer.network() + "/blocks/19").body())
            .contains("Data on Celestia", "8,000,004");
        assertThat(OtherApi.network(indexer, null).hasAvailability())
            .as("for a separate API")
            .isTrue();
        Contract contract = new Contract(get(indexer, "/openapi.json").body());
        for (String path : List.of("/availability", "/blocks")) {
          contract.check(
              contract.paths().get(Route.PREFIX + path).get("get"),
              get(indexer, "/api/v1/" + indexer.network() + path));
        }

        try (EventStream events =
            new EventStream(indexer.apiUrl() + "/api/v1/" + indexer.network() + "/events")) {
          assertThat(included(events, 20)).containsExactly(row(20));
          evNode.included = 25;
          assertThat(included(events, 25))
              .containsExactly(row(21), row(22), row(23), row(24), row(25));
        }
        evNode.lacking.clear();
        awaitRows(indexer, LongStream.rangeClosed(4, 25).filter(height -> height != 12));
        assertThat(evNode.asked.elementSet()).allMatch(height -> height > 3 && height <= 25);

        evNode.ofAnotherChain.clear();
        evNode.included = 30;
        awaitRows(indexer, LongStream.rangeClosed(4, 30));

        // What is stored is not asked for again by the next worker.
        try (Client clickHouse = Stack.platform().services().reader().connect();
            StandInEvNode other = new StandInEvNode(chain)) {
          other.included = 30;
          AvailabilityWorker next =
              new AvailabilityWorker(
                  new EvNode(new Provider(other.url()), 1000), indexer.topics(), clickHouse);
          next.startAsync();
          awaitRows(indexer, LongStream.rangeClosed(1, 30));
          next.stopAsync().awaitTerminated();
          assertThat(other.asked).contains(1L).allMatch(height -> height <= 3);
        }
      }
    }
  }

  @Test
  void anErrorNamesTheHostAndNoKey() {
    try (StandInEvNode evNode = new StandInEvNode(new EvmChain(ChainConfig.small(10)))) {
      EvNode client = new EvNode(new Provider(evNode.url()), 1000);
      assertThat(client.includedHeight()).isZero();
      evNode.down = true;
      assertThatThrownBy(client::includedHeight)
          .hasMessageMatching("127.0.0.1:\\d+ does not answer like an ev-node \\(HTTP 502\\)");
    }
  }

  @Property(tries = 50, seed = "10")
  void everyBlockIsTakenOnceAndTheNewestSoon(
      @ForAll @Size(max = 8) List<@IntRange(max = 1500) Integer> growth) {
    Worklist work = new Worklist();
    List<Long> taken = new ArrayList<>();
    long last = 0;
    for (int more : growth) {
      last += more;
      for (int round = 0; round < 10; round++) {
        taken.addAll(work.take(1, last));
      }
      assertThat(last == 0 || taken.contains(last)).isTrue();
    }
    for (List<Long> some = work.take(1, last); !some.isEmpty(); some = work.take(1, last)) {
      taken.addAll(some);
    }
    assertThat(taken.stream().sorted().toList())
        .isEqualTo(LongStream.rangeClosed(1, last).boxed().toList());
  }

  private static List<List<String>> included(EventStream events, long last) throws IOException {
    return events
        .until(
            event -> event.name().equals("included") && event.data().get("height").asLong() == last)
        .stream()
        .filter(event -> event.name().equals("included"))
        .map(event -> event.data().valueStream().map(JsonNode::asText).toList())
        .toList();
  }

  private static void awaitRows(Indexer indexer, LongStream heights) {
    List<List<String>> rows = heights.mapToObj(AvailabilityTest::row).toList();
    indexer.awaitUntil(
        () -> indexer.sql("SELECT * FROM availability ORDER BY height").equals(rows));
  }

  private static List<String> row(long height) {
    return Expected.row(
        height, StandInEvNode.headerHeight(height), StandInEvNode.dataHeight(height));
  }

  private static HttpResponse<String> get(Indexer indexer, String path) {
    return Served.send(HttpRequest.newBuilder(URI.create(indexer.apiUrl() + path)));
  }
}
