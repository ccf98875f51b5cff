package io.chaintally.app.nft;

import com.clickhouse.client.api.query.GenericRecord;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.chaintally.avro.NftAttribute;
import io.chaintally.avro.NftContent;
import io.chaintally.avro.NftMetadata;
import io.chaintally.avro.NftState;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The records that the sink has stored, read back as records of this epoch.
 *
 * @param outside whether items that wait for outside fetches are due
 */
record StoredItems(Queries queries, int epoch, boolean outside) {
  /** An item's newest record, and whether the frame that brought the item still counts. */
  record Known(NftMetadata item, boolean counts) {}

  /** An item, and when it is to be tried. */
  record Due(NftMetadata item, Instant time) {}

  private static final String DUE =
      "if(needs_outside AND {outside:Bool}, toDateTime64(0, 3, 'UTC'), next_attempt_at)";

  static String key(NftMetadata item) {
    return item.getContract() + ":" + item.getItemId();
  }

  /** By key. Items that have no record are left out. */
  Map<String, Known> find(List<String> keys) {
    String sql =
        """
        SELECT *, sequence NOT IN (SELECT sequence FROM _reverts) AS counts FROM _nft_metadata FINAL
        WHERE (contract, item_id) IN (
            SELECT substring(key, 1, 42), toUInt256(substring(key, 44))
            FROM (SELECT arrayJoin(splitByChar(' ', {keys:String})) AS key))
        """;
    return Maps.uniqueIndex(
        Lists.transform(
            queries.rows(sql, Map.of("keys", String.join(" ", keys))),
            row -> new Known(item(row), row.getBoolean("counts"))),
        known -> key(known.item()));
  }

  void forEachIn(
      String contract,
      BigInteger first,
      BigInteger last,
      long triedBefore,
      Consumer<NftMetadata> action) {
    queries.inChunks(
        """
        SELECT * FROM _nft_metadata_now
        WHERE contract = {contract:String} AND item_id BETWEEN {first:UInt256} AND {last:UInt256}
            AND position < {before:UInt64} AND attempts > 0
        """,
        Map.of("contract", contract, "first", first, "last", last, "before", triedBefore),
        this::item,
        items -> items.forEach(action));
  }

  /** Each collection that has items to be tried, with the time of its first. */
  void forEachWaiting(BiConsumer<String, Instant> action) {
    queries.inChunks(
        "SELECT contract, min(%s) AS due FROM _nft_metadata_now GROUP BY contract HAVING due IS NOT NULL"
            .formatted(DUE),
        Map.of("outside", outside),
        row -> Map.entry(row.getString("contract"), row.getInstant("due")),
        some -> some.forEach(each -> action.accept(each.getKey(), each.getValue())));
  }

  /** The items of a collection that come next, whether or not it is time. */
  List<Due> next(String contract, int limit) {
    String sql =
        """
        SELECT *, %1$s AS due FROM _nft_metadata_now
        WHERE contract = {contract:String} AND item_id IN (
            SELECT item_id FROM _nft_metadata_now WHERE contract = {contract:String} AND %1$s IS NOT NULL
            ORDER BY %1$s, item_id LIMIT {limit:UInt32})
        ORDER BY due, item_id
        """
            .formatted(DUE);
    return queries
        .rows(sql, Map.of("contract", contract, "limit", limit, "outside", outside))
        .stream()
        .filter(row -> row.hasValue("due"))
        .map(row -> new Due(item(row), row.getInstant("due")))
        .toList();
  }

  private NftMetadata item(GenericRecord row) {
    return NftMetadata.newBuilder()
        .setEpoch(epoch)
        .setSequence(row.getLong("sequence"))
        .setRevision(row.getLong("revision"))
        .setPosition(row.getLong("position"))
        .setContract(row.getString("contract"))
        .setItemId(row.getBigInteger("item_id").toString())
        .setStandard(row.getString("standard"))
        .setState(NftState.valueOf(row.getString("state")))
        .setUri(text(row, "uri"))
        .setContent(row.hasValue("fetched_at") ? content(row) : null)
        .setAttempts((int) row.getLong("attempts"))
        .build();
  }

  private static NftContent content(GenericRecord row) {
    return new NftContent(
        text(row, "name"),
        text(row, "description"),
        text(row, "image"),
        Streams.zip(
                row.<String>getList("trait_types").stream(),
                row.<String>getList("trait_values").stream(),
                NftAttribute::new)
            .toList(),
        text(row, "image_hash"),
        row.getInstant("fetched_at").toString());
  }

  private static @Nullable String text(GenericRecord row, String column) {
    return row.hasValue(column) ? row.getString(column) : null;
  }
}
