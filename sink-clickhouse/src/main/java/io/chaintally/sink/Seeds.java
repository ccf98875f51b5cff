package io.chaintally.sink;

import com.clickhouse.client.api.query.GenericRecord;
import com.google.common.base.Strings;
import io.chaintally.avro.Coverage;
import io.chaintally.avro.MemoryEntry;
import io.chaintally.avro.SeedBalance;
import io.chaintally.avro.SeedDay;
import io.chaintally.avro.StoreSeed;
import io.chaintally.avro.Token;
import io.chaintally.avro.TokenDay;
import io.chaintally.avro.TokenTotals;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.function.Consumer;

/** Reads what the topology's stores held at a cut. The tables of state must have been rebuilt. */
final class Seeds {
  private static final int ENTRIES_PER_PART = 20_000;
  private static final int BYTES_PER_PART = 8 << 20;

  /** Block times can step back a little, so a token's last days may still change. */
  private static final int OPEN_DAYS = 2;

  /** Stands for a day's volume that no longer fits its column, as it then never will again. */
  private static final String OVERFLOWED = BigInteger.TWO.pow(256).toString();

  private final Database database;
  private final Cut cut;
  private final Consumer<StoreSeed> to;
  private StoreSeed part = newPart();
  private int entries;
  private long bytes;

  Seeds(Database database, Cut cut, Consumer<StoreSeed> to) {
    this.database = database;
    this.cut = cut;
    this.to = to;
  }

  /** Hands out at least one part. */
  void read() {
    database.forEachRow(
        """
        SELECT key, hex(argMax(tuple(value), sequence).1) AS last FROM _memory
        WHERE sequence NOT IN (SELECT sequence FROM _reverts)
        GROUP BY key HAVING last IS NOT NULL ORDER BY key
        """,
        this::addMemory);
    database.forEachRow(
        """
        SELECT *, ifNull(toString(known_supply), excess) AS supply FROM _tokens AS t
        ANY LEFT JOIN (
            SELECT toString(h.token) AS id, argMax(excess_supply, sequence) AS excess FROM _token_history AS h
            WHERE excess_supply != '' AND sequence NOT IN (SELECT sequence FROM _reverts) GROUP BY id
        ) AS e ON t.token = e.id
        """,
        this::addTotals);
    database.forEachRow(
        """
        SELECT token, since, toString(d.day), ifNull(transfers, 0),
               if(transfers IS NULL, '0', ifNull(toString(volume), '%s')), CAST(holders, 'Nullable(Int64)')
        FROM _token_days AS d
        WHERE d.day >= (SELECT toDate32(max(time)) - %d FROM _blocks WHERE height = %d)
        """
            .formatted(OVERFLOWED, OPEN_DAYS, cut.height()),
        this::addDay);
    database.forEachRow(
        "SELECT toString(token), address, toString(balance), since FROM _holdings",
        this::addBalance);
    to.accept(part);
  }

  private void addMemory(GenericRecord row) {
    byte[] value = HexFormat.of().parseHex(row.getString(2));
    room(value.length).getMemory().add(new MemoryEntry(row.getString(1), ByteBuffer.wrap(value)));
  }

  private void addTotals(GenericRecord row) {
    Token token = new Token();
    token.setId(row.getString("token"));
    token.setStandard(row.getString("standard"));
    token.setContract(row.getString("contract"));
    token.setName(row.getString("name"));
    token.setSymbol(row.getString("symbol"));
    token.setDecimals(row.hasValue("decimals") ? row.getInteger("decimals") : null);
    token.setCoverage(Coverage.valueOf(row.getString("coverage")));
    token.setCoverageReason(row.getString("coverage_reason"));
    token.setHasBalances(row.getBoolean("has_balances"));
    token.setHasTransfers(row.getBoolean("has_transfers"));
    TokenTotals totals = new TokenTotals();
    totals.setToken(token);
    totals.setSequence(row.getLong("since"));
    totals.setFirstHeight(row.getLong("first_height"));
    totals.setKnownHolders(row.getLong("known_holders"));
    totals.setKnownSupply(row.getString("supply"));
    totals.setTransfers(row.getLong("transfers"));
    // The stores keep days apart from the totals.
    totals.setDay(new TokenDay("", 0L, "0", null, null, false));
    room(Strings.nullToEmpty(token.getName()).length() * 8).getTotals().add(totals);
  }

  private void addDay(GenericRecord row) {
    TokenDay day =
        new TokenDay(
            row.getString(3),
            row.getLong(4),
            row.getString(5),
            row.hasValue(6) ? row.getLong(6) : null,
            null,
            false);
    room(0).getDays().add(new SeedDay(row.getString(1), day, row.getLong(2)));
  }

  private void addBalance(GenericRecord row) {
    room(0)
        .getBalances()
        .add(new SeedBalance(row.getString(1), row.getString(2), row.getString(3), row.getLong(4)));
  }

  /** The part that takes the next entry. */
  private StoreSeed room(int largeFields) {
    if (entries == ENTRIES_PER_PART || bytes > BYTES_PER_PART) {
      to.accept(part);
      part = newPart();
      entries = 0;
      bytes = 0;
    }
    entries++;
    bytes += largeFields;
    return part;
  }

  private static StoreSeed newPart() {
    return new StoreSeed(
        new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  }
}
