package io.chaintally.points.batch;

import static java.math.BigDecimal.ZERO;

import com.google.common.collect.Maps;
import io.chaintally.points.Holding;
import io.chaintally.points.Result;
import io.chaintally.points.Sources;
import io.chaintally.points.export.MerkleTree;
import io.chaintally.points.sql.RowWriter;
import java.util.List;

/** Writes what one run comes to. */
final class RunRows {
  private final BatchStore store;
  private final long run;
  private final RowWriter holdings;

  RunRows(BatchStore store, long run) {
    this.store = store;
    this.run = run;
    holdings = store.into("holdings");
  }

  void add(String source, Holding holding) {
    List<Holding.Earning> earnings =
        holding.earnings().isEmpty()
            ? List.of(new Holding.Earning(holding.address(), ZERO, ZERO, ZERO))
            : holding.earnings();
    for (Holding.Earning earning : earnings) {
      holdings.int64(run).text(source).text(holding.address()).packed(holding.balance());
      holdings.text(earning.account().equals(holding.address()) ? "" : earning.account());
      holdings.packed(earning.held()).packed(earning.base()).packed(earning.boost()).endRow();
    }
  }

  void finish(Sources sources, Result result, MerkleTree tree) {
    holdings.flush();
    write(
        "referrals",
        result.referrals().entrySet(),
        (row, each, index) ->
            row.text(each.getKey().referrer())
                .int64(each.getKey().level())
                .text(each.getKey().account())
                .decimal(each.getValue()));
    write(
        "corrections",
        result.corrections(),
        (row, each, index) ->
            row.text(each.address()).int64(each.time()).decimal(each.points()).text(each.reason()));
    write(
        "links",
        Maps.filterValues(sources.programme().links(), link -> link.since() < sources.until())
            .entrySet(),
        (row, each, index) -> row.text(each.getValue().account()).text(each.getKey()));
    write(
        "standings",
        result.standings(),
        (row, each, index) ->
            row.int64(index + 1L)
                .text(each.address())
                .decimal(each.points())
                .int64(tree.placeOf(index)));
    write("tree", tree.nodes(), (row, each, index) -> row.int64(index).bytes(each));
  }

  private interface Columns<T> {
    void write(RowWriter row, T item, int index);
  }

  private <T> void write(String table, Iterable<T> items, Columns<T> columns) {
    RowWriter rows = store.into(table);
    int index = 0;
    for (T item : items) {
      columns.write(rows.int64(run), item, index++);
      rows.endRow();
    }
    rows.flush();
  }
}
