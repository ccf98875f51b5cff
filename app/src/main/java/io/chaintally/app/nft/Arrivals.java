package io.chaintally.app.nft;

import com.clickhouse.client.api.query.GenericRecord;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.chaintally.avro.NftMetadata;
import io.chaintally.avro.NftState;
import io.chaintally.chains.evm.EvmFormat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Finds the items that are new, minted again, or back after a reorganisation. */
record Arrivals(StoredItems stored, Consumer<NftMetadata> queue) {
  /** An item as a new record, and the frame of its last mint or 0. */
  private record Moved(NftMetadata item, long minted) {}

  /** At the newest commit, since the versions of an older one are soon purged. */
  private static final String MOVED_TOKENS =
      """
      SELECT token FROM _tokens_at(position = (SELECT max(sequence) FROM _commits))
      WHERE standard IN ('erc721', 'erc1155') AND since > {after:UInt64} AND token > {token:String}
      ORDER BY token LIMIT {limit:UInt32}
      """;

  /** ERC-1155 has its id in the token's, and is minted again and again without changing. */
  private static final String MOVED_ITEMS =
      """
      SELECT substring(token, 1, 42) AS contract,
          toString(ifNull(item_id, toUInt256OrZero(substring(token, 44)))) AS id,
          if(count(item_id) > 0, 'erc721', 'erc1155') AS standard,
          min(sequence) AS seen,
          maxIf(sequence, item_id IS NOT NULL AND from_address = {zero:String}) AS minted
      FROM _transfers_at(position = {position:UInt64})
      WHERE token IN splitByChar(' ', {tokens:String})
          AND height >= {height:UInt64} AND sequence > {after:UInt64}
      GROUP BY contract, id
      """;

  void queueIn(Span span) {
    List<String> tokens = List.of("");
    do {
      tokens =
          Lists.transform(
              stored
                  .queries()
                  .rows(
                      MOVED_TOKENS,
                      Map.of(
                          "after",
                          span.after(),
                          "token",
                          Iterables.getLast(tokens),
                          "limit",
                          Queries.CHUNK)),
              row -> row.getString("token"));
      if (!tokens.isEmpty()) {
        Map<String, Object> parameters = new HashMap<>(span.parameters());
        parameters.put("tokens", String.join(" ", tokens));
        parameters.put("zero", EvmFormat.ZERO_ADDRESS);
        stored.queries().inChunks(MOVED_ITEMS, parameters, this::moved, this::queueUnknown);
      }
    } while (tokens.size() == Queries.CHUNK);
  }

  private Moved moved(GenericRecord row) {
    long minted = row.getLong("minted");
    return new Moved(
        NftMetadata.newBuilder()
            .setEpoch(stored.epoch())
            .setSequence(Math.max(minted, row.getLong("seen")))
            .setRevision(0)
            .setContract(row.getString("contract"))
            .setItemId(row.getString("id"))
            .setStandard(row.getString("standard"))
            .setState(NftState.pending)
            .build(),
        minted);
  }

  private void queueUnknown(List<Moved> some) {
    Map<String, StoredItems.Known> all =
        stored.find(Lists.transform(some, moved -> StoredItems.key(moved.item())));
    for (Moved moved : some) {
      StoredItems.Known known = all.get(StoredItems.key(moved.item()));
      if (known == null || !known.counts() || moved.minted() > known.item().getSequence()) {
        moved.item().setRevision(known == null ? 0 : known.item().getRevision());
        queue.accept(moved.item());
      }
    }
  }
}
