package io.chaintally.app.nft;

import com.clickhouse.client.api.Client;
import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The operator's requests to read items again. They wait in ClickHouse for the worker. */
public final class Refreshes {
  private static final BigInteger LAST_ID = BigInteger.TWO.pow(256).subtract(BigInteger.ONE);

  record Request(String id, String contract, BigInteger first, BigInteger last) {}

  private final Queries queries;

  public Refreshes(Client clickHouse, String network) {
    queries = new Queries(clickHouse, network);
  }

  /**
   * Returns how many items it concerns. Nothing is asked if there are none.
   *
   * @param item null for all of the collection
   */
  public long ask(String contract, @Nullable BigInteger item) {
    Map<String, Object> range =
        Map.of(
            "contract",
            contract,
            "first",
            item == null ? BigInteger.ZERO : item,
            "last",
            item == null ? LAST_ID : item);
    String count =
        """
        SELECT count() FROM _nft_metadata_now
        WHERE contract = {contract:String} AND item_id BETWEEN {first:UInt256} AND {last:UInt256}
        """;
    long items = queries.rows(count, range).get(0).getLong(1);
    if (items > 0) {
      queries.rows(
          """
          INSERT INTO _nft_refreshes (contract, first_id, last_id)
          SELECT {contract:String}, {first:UInt256}, {last:UInt256}
          """,
          range);
    }
    return items;
  }

  List<Request> open() {
    return Lists.transform(
        queries.rows(
            "SELECT toString(request), contract, first_id, last_id FROM _nft_refreshes LIMIT "
                + Queries.CHUNK,
            Map.of()),
        row ->
            new Request(
                row.getString(1), row.getString(2), row.getBigInteger(3), row.getBigInteger(4)));
  }

  void close(List<Request> done) {
    queries.rows(
        """
        ALTER TABLE _nft_refreshes DELETE WHERE has(splitByChar(' ', {ids:String}), toString(request))
        SETTINGS mutations_sync = 2
        """,
        Map.of("ids", String.join(" ", Lists.transform(done, Request::id))));
  }
}
