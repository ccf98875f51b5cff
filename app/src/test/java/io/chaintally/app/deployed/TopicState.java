package io.chaintally.app.deployed;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Tables;
import io.chaintally.avro.BalanceChange;
import io.chaintally.avro.Block;
import io.chaintally.avro.Transfer;
import io.chaintally.schemas.AvroSerde;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** What a consumer holds who has applied the public topics from their start. */
record TopicState(Topics topics) {
  /** A record that came twice or not at all breaks the chain of the records of its key. */
  void assertSameAs(Tables tables) {
    Map<String, BalanceChange> last = new HashMap<>();
    for (BalanceChange change : read(Topic.BALANCE_CHANGES)) {
      String key = change.getToken() + change.getAddress();
      BalanceChange before = change.getErased() ? last.remove(key) : last.put(key, change);
      assertThat(change.getPreviousSequence())
          .as("%s", change)
          .isEqualTo(before == null ? null : before.getSequence());
    }
    assertRows(
        tables,
        "SELECT token, address, balance FROM balances",
        last.values().stream()
            .filter(change -> !"0".equals(change.getBalance()))
            .map(
                change -> Expected.row(change.getToken(), change.getAddress(), change.getBalance()))
            .toList());

    Set<List<String>> transfers = new HashSet<>();
    for (Transfer each : read(Topic.TRANSFERS)) {
      List<String> row =
          Expected.row(
              each.getHeight(),
              each.getPosition(),
              each.getToken(),
              each.getTo(),
              each.getAmount());
      assertThat(each.getRetraction() ? transfers.remove(row) : transfers.add(row))
          .as("%s", each)
          .isTrue();
    }
    assertRows(
        tables,
        "SELECT height, position, token, to_address, amount FROM transfers",
        List.copyOf(transfers));

    Set<List<String>> blocks = new HashSet<>();
    for (Block each : read(Topic.BLOCKS)) {
      List<String> row = Expected.row(each.getHeight(), each.getHash());
      assertThat(each.getRetraction() ? blocks.remove(row) : blocks.add(row))
          .as("%s", each)
          .isTrue();
    }
    assertRows(tables, "SELECT height, hash FROM blocks", List.copyOf(blocks));

    List<List<String>> rounds =
        Lists.transform(
            read(Topic.STAKE_SNAPSHOTS), each -> Expected.row(each.getRound(), each.getTotal()));
    if (tables.number("EXISTS stake_rounds") == 1) {
      assertRows(tables, "SELECT round, total FROM stake_rounds", rounds);
    }
  }

  private static void assertRows(Tables tables, String sql, List<List<String>> fromTopics) {
    assertThat(Expected.sorted(fromTopics))
        .as(sql)
        .isNotEmpty()
        .isEqualTo(Expected.sorted(tables.sql(sql)));
  }

  <T extends SpecificRecord> List<T> read(Topic<T> topic) {
    List<T> records = new ArrayList<>();
    AvroSerde<T> serde = topics.serde(topic);
    try (KafkaConsumer<byte[], byte[]> consumer = topics.consumer()) {
      consumer.assign(topics.partitions(topic));
      consumer.seekToBeginning(consumer.assignment());
      Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
      while (ends.entrySet().stream()
          .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        consumer
            .poll(Duration.ofMillis(100))
            .forEach(record -> records.add(serde.decode(record.value())));
      }
      Topics.closeNow(consumer);
    }
    return records;
  }
}
