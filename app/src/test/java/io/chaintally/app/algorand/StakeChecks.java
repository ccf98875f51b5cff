package io.chaintally.app.algorand;

import static io.chaintally.app.testing.Expected.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.avro.StakeChange;
import io.chaintally.avro.StakeSnapshot;
import io.chaintally.schemas.AvroSerde;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Compares an index with the true stake of every round from 0, through each way in which users ask.
 *
 * @param truth one for each round
 */
record StakeChecks(Indexer indexer, List<Round> truth) {
  /**
   * @param stakes of the accounts that can vote
   */
  record Round(long total, Map<String, Long> stakes) {}

  void throughTopics() {
    List<StakeSnapshot> snapshots = read(Topic.STAKE_SNAPSHOTS);
    Iterator<StakeChange> changes = read(Topic.STAKE_CHANGES).iterator();
    Map<String, Long> stakes = new HashMap<>();
    for (int round = 0; round < truth.size(); round++) {
      StakeSnapshot snapshot = snapshots.get(round);
      for (int i = 0; i < snapshot.getChanges(); i++) {
        StakeChange change = changes.next();
        stakes.put(change.getAddress(), Long.valueOf(change.getStake()));
      }
      stakes.values().removeIf(stake -> stake == 0);

      assertThat(snapshot.getRound()).isEqualTo(round);
      assertThat(new Round(Long.parseLong(snapshot.getTotal()), stakes))
          .as("round %d", round)
          .isEqualTo(truth.get(round));
    }
  }

  /** In every round in which something changes and the one before it, or in every nth of those. */
  void throughHttpAndStakeAt(int nth) {
    List<Integer> rounds =
        IntStream.range(0, truth.size())
            .filter(r -> r == truth.size() - 1 || changesIn(r) || changesIn(r + 1))
            .boxed()
            .toList();
    for (int i = 0; i < rounds.size(); i += nth) {
      int round = rounds.get(i);
      Round expected = truth.get(round);
      List<List<String>> ranked =
          expected.stakes().entrySet().stream()
              .sorted(
                  Map.Entry.<String, Long>comparingByValue()
                      .reversed()
                      .thenComparing(Map.Entry.comparingByKey()))
              .map(each -> row(each.getKey(), each.getValue()))
              .toList();
      JsonNode answer = indexer.get("/stake/accounts?round=" + round);

      assertThat(answer.get("total").asText())
          .as("round %d", round)
          .isEqualTo(Long.toString(expected.total()));
      assertThat(answer.get("data"))
          .map(a -> row(a.get("address").asText(), a.get("stake").asText()))
          .isEqualTo(ranked);
      assertThat(
              indexer.sql(
                  "SELECT address, stake FROM stake_at(round = %d) ORDER BY 2 DESC, 1"
                      .formatted(round)))
          .isEqualTo(ranked);
    }
  }

  void throughSnapshots() {
    List<List<String>> expected = new ArrayList<>();
    for (int round = 0; round < truth.size(); round++) {
      if (changesIn(round)) {
        Map<String, Long> stakes = truth.get(round).stakes();
        expected.add(row("total", round, truth.get(round).total()));
        for (String address :
            Sets.union(stakes.keySet(), truth.get(Math.max(0, round - 1)).stakes().keySet())) {
          expected.add(row(address, round, stakes.getOrDefault(address, 0L)));
        }
      }
    }
    Expected.assertRows(
        indexer,
        "SELECT addr, round, microAlgos FROM online_stake WHERE round < " + truth.size(),
        expected);

    String address = Collections.min(truth.get(0).stakes().keySet());
    String filled =
        "SELECT * FROM online_stake WHERE addr = '%s' ORDER BY round WITH FILL INTERPOLATE";
    List<List<String>> rows = indexer.sql(filled.formatted(address));
    assertThat(rows).hasSizeGreaterThan(100);
    for (int round = 0; round < Math.min(rows.size(), truth.size()); round++) {
      long stake = truth.get(round).stakes().getOrDefault(address, 0L);
      assertThat(rows.get(round).subList(0, 3)).isEqualTo(row(address, round, stake));
      assertThat(Double.valueOf(rows.get(round).get(3)))
          .isCloseTo((double) stake / truth.get(round).total(), within(1e-15));
    }
  }

  /**
   * @param rounds how many rounds the table has summed
   */
  void throughAggregate(String view, int bin, int rounds) {
    record Sum(int rounds, double fractions) {}
    Map<List<String>, Sum> expected = new HashMap<>();
    for (int round = 0; round < rounds; round++) {
      for (Map.Entry<String, Long> stake : truth.get(round).stakes().entrySet()) {
        expected.merge(
            row(stake.getKey(), round / bin * bin),
            new Sum(1, (double) stake.getValue() / truth.get(round).total()),
            (a, b) -> new Sum(a.rounds + b.rounds, a.fractions + b.fractions));
      }
    }
    List<List<String>> rows =
        indexer.sql(
            "SELECT addr, round, rndsOnline, sfSum FROM %s WHERE round < %d"
                .formatted(view, rounds));
    assertThat(rows).as(view).hasSameSizeAs(expected.keySet());
    for (List<String> row : rows) {
      Sum sum = expected.get(row.subList(0, 2));
      assertThat(Integer.valueOf(row.get(2))).as("%s %s", view, row).isEqualTo(sum.rounds);
      assertThat(Double.valueOf(row.get(3)))
          .isCloseTo(sum.fractions, within(1e-12 * sum.fractions));
    }
  }

  private boolean changesIn(int round) {
    return round == 0 || !truth.get(round).equals(truth.get(round - 1));
  }

  private <T extends SpecificRecord> List<T> read(Topic<T> topic) {
    Topics topics = indexer.topics();
    AvroSerde<T> serde = topics.serde(topic);
    List<TopicPartition> partition = topics.partitions(topic);
    List<T> values = new ArrayList<>();
    try (KafkaConsumer<byte[], byte[]> consumer = topics.consumer()) {
      consumer.assign(partition);
      consumer.seekToBeginning(partition);
      long end = consumer.endOffsets(partition).get(partition.get(0));
      while (consumer.position(partition.get(0)) < end) {
        consumer
            .poll(Duration.ofMillis(50))
            .forEach(record -> values.add(serde.decode(record.value())));
      }
    }
    return values;
  }
}
