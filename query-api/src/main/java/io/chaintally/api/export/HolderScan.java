package io.chaintally.api.export;

import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.Row;
import io.chaintally.api.TokenInfo;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.Map;

/**
 * One pass over a token's balances after a block, which keeps those that a request wants.
 *
 * <p>It reads the changes, which are never purged, and not the current state, whose replaced
 * versions are. So it may take any time.
 */
final class HolderScan {
  /** ClickHouse spills to disk above these sizes, which leaves the API's memory to others. */
  private static final String BALANCES =
      """
      SELECT address, last_balance AS balance
      FROM _balances_at(token = {token:String}, height = {height:UInt64}, position = {position:UInt64})
      ORDER BY balance DESC, address
      SETTINGS max_threads = 1, max_block_size = 8192, optimize_aggregation_in_order = 1,
          aggregation_in_order_max_block_bytes = 1000000, prefer_external_sort_block_bytes = 1000000,
          max_bytes_before_external_sort = 50000000, max_bytes_ratio_before_external_sort = 0
      """;

  private final ExportRequest request;
  private final Spool kept;
  private BigInteger supply = BigInteger.ZERO;
  private long excluded;
  private long belowMin;
  private long unknown;

  private HolderScan(ExportRequest request, Spool kept) {
    this.request = request;
    this.kept = kept;
  }

  /** Fills the spool, largest first and then by address, and leaves it ready to be read. */
  static ExportSummary run(
      Reading reading, ExportRequest request, TokenInfo token, ExportBlock block, Spool kept)
      throws IOException {
    HolderScan scan = new HolderScan(request, kept);
    reading
        .database()
        .forEachRow(
            BALANCES,
            Map.of(
                "token", token.id(),
                "height", block.height(),
                "position", reading.commit().position()),
            scan::add);
    scan.requireTotalsOf(token);
    kept.rewind();
    return new ExportSummary(
        reading.network().name(),
        token.id(),
        token.symbol(),
        token.decimals(),
        token.coverage(),
        block.height(),
        block.hash(),
        block.isFinal(),
        kept.count(),
        kept.sum().toString(),
        request.min().toString(),
        request.excluded().size(),
        scan.excluded,
        scan.belowMin,
        scan.unknown);
  }

  private void add(Row row) {
    BigInteger balance =
        row.record().hasValue("balance") ? row.record().getBigInteger("balance") : null;
    if (balance == null) {
      unknown++;
      return;
    }
    supply = supply.add(balance);
    String address = row.text("address");
    if (request.excluded().contains(address)) {
      excluded++;
    } else if (balance.compareTo(request.min()) < 0) {
      belowMin++;
    } else {
      try {
        kept.add(new Spool.Holding(address, balance));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** The topology counted these by itself, so a query that ended early or a rewind shows here. */
  private void requireTotalsOf(TokenInfo token) {
    long holders = kept.count() + excluded + belowMin;
    if (holders != token.knownHolders()
        || (token.supply() != null && !token.supply().equals(supply.toString()))) {
      throw Problem.unavailable(
          "The %d balances that were read do not add up to the token's totals. Try again."
              .formatted(holders));
    }
  }
}
