package io.chaintally.app.nft;

import com.clickhouse.client.api.query.GenericRecord;
import com.google.common.collect.ImmutableMap;
import io.chaintally.avro.NftMetadata;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.web3j.abi.EventEncoder;

/** Finds the items whose contracts have logged that their metadata has changed. */
record Announcements(StoredItems stored, Consumer<NftMetadata> queue) {
  private record Change(
      String contract, boolean isRange, BigInteger first, BigInteger last, long sequence) {
    Change(GenericRecord row) {
      this(
          row.getString("address"),
          row.getBoolean("is_range"),
          row.getBigInteger("first"),
          row.getBigInteger("last"),
          row.getLong("announced"));
    }
  }

  private static final ImmutableMap<String, Object> EVENTS =
      ImmutableMap.of(
          "single", topic("MetadataUpdate(uint256)"),
          "batch", topic("BatchMetadataUpdate(uint256,uint256)"),
          "uri", topic("URI(string,uint256)"));

  /** The ids follow the signature or are the data, since some contracts index them. */
  private static final String LOGS =
      """
      (SELECT address, sequence, substring(topics, 1, 32) AS event,
          concat(substring(topics, 33), substring(data, 1, 64)) AS ids,
          reinterpretAsUInt256(reverse(substring(ids, 1, 32))) AS first_id,
          reinterpretAsUInt256(reverse(substring(ids, 33, 32))) AS last_id
      FROM _logs_at(position = {position:UInt64})
      WHERE height >= {height:UInt64} AND sequence > {after:UInt64})
      """;

  /** One row for each item, and one for all the ranges of a contract. */
  private static final String ANNOUNCED =
      """
      SELECT address, event = unhex({batch:String}) AS is_range, min(first_id) AS first,
          max(last_id) AS last, max(sequence) AS announced
      FROM %s WHERE event IN (unhex({single:String}), unhex({batch:String}), unhex({uri:String}))
      GROUP BY address, is_range, if(is_range, toUInt256(0), first_id)
      """
          .formatted(LOGS);

  void queueIn(Span span) {
    Map<String, Object> parameters = new HashMap<>(EVENTS);
    parameters.putAll(span.parameters());
    stored.queries().inChunks(ANNOUNCED, parameters, Change::new, this::queueChanged);
  }

  private void queueChanged(List<Change> changes) {
    Map<String, Long> singles = new HashMap<>();
    for (Change change : changes) {
      if (change.isRange()) {
        stored.forEachIn(
            change.contract(), change.first(), change.last(), change.sequence(), queue);
      } else {
        singles.put(change.contract() + ":" + change.first(), change.sequence());
      }
    }
    if (!singles.isEmpty()) {
      stored
          .find(List.copyOf(singles.keySet()))
          .forEach(
              (key, known) -> {
                NftMetadata item = known.item();
                if (known.counts()
                    && item.getAttempts() > 0
                    && item.getPosition() < singles.getOrDefault(key, 0L)) {
                  queue.accept(item);
                }
              });
    }
  }

  private static String topic(String signature) {
    return EventEncoder.buildEventSignature(signature).substring(2);
  }
}
