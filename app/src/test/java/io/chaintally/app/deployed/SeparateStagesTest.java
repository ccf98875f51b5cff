package io.chaintally.app.deployed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.chaintally.app.embedded.SecuredBroker;
import io.chaintally.app.testing.Chaintally;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Tables;
import io.chaintally.schemas.Topics;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.MemberDescription;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Several processes of one stage, on a Kafka with TLS and SASL. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class SeparateStagesTest {
  @TempDir Path folder;

  @Test
  void topologiesShareAndTakeOverWritersAreFencedAndApisAgree() throws Exception {
    try (LiveChains chains = LiveChains.ofTwoFamilies(41);
        Deployment deployment = new Deployment(folder, chains.config(folder))) {
      Tables tables = new Tables(deployment.analyst(), LiveChains.EVM);
      Topics topics = deployment.topics(LiveChains.EVM, 3);
      // Before ingest, for which they must wait.
      Chaintally first = deployment.start("topology", "one");
      Chaintally second = deployment.start("topology", "two");
      Chaintally oldSink = deployment.start("sink", "one");
      Chaintally oldIngest = deployment.start("ingest", "one");
      List<Chaintally> all = List.of(first, second, oldSink, oldIngest);
      ChaosTest.awaitValue(
          all, () -> shardsOfMembers(topics), counts -> counts.size() == 2 && !counts.contains(0L));
      awaitProgress(all, tables);

      // The old writers freeze in whatever they are doing, and wake once others have gone past
      // them.
      first.close();
      oldSink.signal("STOP");
      oldIngest.signal("STOP");
      List<Chaintally> survivors =
          List.of(second, deployment.start("sink", "two"), deployment.start("ingest", "two"));
      ChaosTest.awaitValue(survivors, () -> shardsOfMembers(topics), List.of(3L)::equals);
      awaitProgress(survivors, tables);
      oldSink.signal("CONT");
      oldIngest.signal("CONT");
      for (Chaintally old : List.of(oldSink, oldIngest)) {
        Chaintally.Outcome outcome = old.outcome();
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err()).contains("has taken over").doesNotContain(SecuredBroker.PASSWORD);
      }

      chains.stopMining();
      List<Chaintally> apis =
          List.of(
              deployment.start("api", "one", "--port", 0),
              deployment.start("api", "two", "--port", 0));
      ChaosTest.awaitValue(
          survivors, () -> chains.areIndexedIn(deployment.analyst()), done -> done);
      chains.assertSameAsACleanRun(deployment.analyst());
      ChaosTest.awaitValue(
          survivors,
          () -> tables.number("SELECT countIf(has_image) FROM nft_metadata"),
          read -> read > 0);
      assertPagesAlternate(apis, Expected.richList(chains.evm.chain.head(), "native"));

      Chaintally.Outcome refused =
          Chaintally.run(
              "db", "reset", "--config", deployment.config(), "--network", LiveChains.EVM, "--yes");
      assertThat(refused.err()).contains("A topology of the network forks is running");
      assertThat(chains.areIndexedIn(deployment.analyst())).isTrue();
    }
  }

  /** One API's cursor is good at the other. */
  private static void assertPagesAlternate(List<Chaintally> apis, List<List<String>> expected)
      throws IOException {
    List<List<String>> listed = new ArrayList<>();
    String query = "limit=7";
    for (int page = 0; query != null; page++) {
      String url = apis.get(page % 2).awaitMatch("answers at (http://[\\d.:]+\\d)");
      JsonNode answer =
          new ObjectMapper()
              .readTree(
                  URI.create(url + "/api/v1/forks/tokens/native/holders?" + query)
                      .toURL()
                      .openStream());
      answer
          .get("data")
          .forEach(
              row -> listed.add(List.of(row.get("address").asText(), row.get("balance").asText())));
      query = answer.hasNonNull("next") ? "limit=7&cursor=" + answer.get("next").asText() : null;
    }
    assertThat(listed).hasSizeGreaterThan(14).isEqualTo(expected);
  }

  private static void awaitProgress(List<Chaintally> running, Tables tables) {
    Callable<Long> head = () -> tables.number("SELECT max(head_height) FROM status");
    long before = ChaosTest.awaitValue(running, head, any -> true);
    ChaosTest.awaitValue(running, head, now -> now > before + 5);
  }

  private static List<Long> shardsOfMembers(Topics topics) throws Exception {
    try (Admin admin = topics.admin()) {
      Collection<MemberDescription> members =
          admin
              .describeConsumerGroups(List.of(topics.topologyId()))
              .all()
              .get()
              .get(topics.topologyId())
              .members();
      return members.stream()
          .map(
              member ->
                  member.assignment().topicPartitions().stream()
                      .filter(each -> each.topic().contains("bundles"))
                      .count())
          .toList();
    }
  }
}
