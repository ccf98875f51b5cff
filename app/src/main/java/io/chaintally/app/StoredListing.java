package io.chaintally.app;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.query.GenericRecord;
import com.clickhouse.client.api.query.QuerySettings;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import io.chaintally.avro.Coverage;
import io.chaintally.avro.Token;
import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.ingest.evm.audit.History;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a network's database lists at one commit, for the auditor. */
record StoredListing(Client client, String database, long sequence, long height, String hash)
    implements History {

  /** No block is published while a query runs. */
  private static final String SECONDS_PER_QUERY = "5";

  /** Larger tokens are sampled one at a time, from a bounded part of their rows. */
  private static final long SMALL_TOKEN = 5_000;

  private static final int ROWS_OF_A_SAMPLE = 100;
  private static final long RECENT_BLOCKS = 1_000;

  /** ClickHouse stops reading at a plain LIMIT, and not at one that follows DISTINCT. */
  private static final int ROWS_OF_A_PAGE = 20_000;

  private static final String TOP =
      """
      WITH (SELECT (sequence, height) FROM _commits ORDER BY sequence DESC LIMIT 1) AS newest
      SELECT newest.1 AS position, height, hash FROM _blocks
      WHERE height = newest.2 AND sequence <= newest.1 ORDER BY sequence DESC LIMIT 1
      """;

  private static final String TOKENS =
      """
      SELECT token, toString(standard) AS kind, toString(coverage) AS trust,
          CAST(decimals, 'Nullable(UInt32)') AS fractions,
          toUInt256(ifNull(known_supply, 0)) AS supply, toInt64(known_holders + transfers) AS size
      FROM _tokens_at(position = {position:UInt64}) WHERE has_balances AND
      """;

  private static final String IN_TOKENS = "token IN splitByChar(' ', {tokens:String})";

  /** Without FINAL, since a row that stands twice names the same holder. */
  private static final String CHANGES =
      """
      _changes WHERE sequence <= {position:UInt64}
          AND sequence NOT IN (SELECT sequence FROM _reverts WHERE reverted_by <= {position:UInt64})
      """;

  private static final String SAMPLES =
      """
      SELECT token, address, false AS unknown FROM (
          SELECT token, address FROM _ranks_at(position = {position:UInt64}) WHERE $tokens
          ORDER BY token, inverse LIMIT {rows:UInt64})
      LIMIT 3 BY token
      UNION ALL
      SELECT token, address, false FROM (
          SELECT token, address FROM $changes AND $tokens AND height >= {recent:UInt64}
          ORDER BY sequence DESC LIMIT {rows:UInt64})
      LIMIT 4 BY token
      UNION ALL
      SELECT DISTINCT token, address, false FROM (
          SELECT token, address FROM $changes AND $tokens AND address > {from:String}
          ORDER BY token, address LIMIT {rows:UInt64})
      LIMIT 3 BY token
      UNION ALL
      SELECT token, address, true FROM (
          SELECT token, address FROM _ranks_at(position = {position:UInt64})
          WHERE $tokens AND inverse = bitNot(toUInt256(0)) LIMIT {rows:UInt64})
      LIMIT 1 BY token
      """
          .replace("$tokens", IN_TOKENS)
          .replace("$changes", CHANGES);

  /** Null before the first block. */
  static @Nullable History current(Client client, String database) {
    return client.queryAll(TOP, settings(database)).stream()
        .map(
            row ->
                new StoredListing(
                    client,
                    database,
                    row.getLong("position"),
                    row.getLong("height"),
                    row.getString("hash")))
        .findFirst()
        .orElse(null);
  }

  @Override
  public List<Token> movedAfter(long earlier, int limit) {
    // The inner query spares FINAL a pass over every token.
    return tokens(
        """
        token IN (SELECT token FROM _tokens WHERE since > {earlier:UInt64})
            AND since > {earlier:UInt64} ORDER BY since DESC LIMIT {limit:UInt32}
        """,
        Map.of("earlier", earlier, "limit", limit));
  }

  @Override
  public List<Token> tokensAfter(String id, int limit) {
    return tokens(
        "token > {id:String} ORDER BY token LIMIT {limit:UInt32}",
        Map.of("id", id, "limit", limit));
  }

  @Override
  public List<Token> tokens(Collection<String> ids) {
    return tokens(IN_TOKENS, Map.of("tokens", String.join(" ", ids)));
  }

  @Override
  public Map<String, Sample> samples(List<Token> tokens, String fromAddress) {
    List<GenericRecord> rows = new ArrayList<>();
    List<String> small = new ArrayList<>();
    for (Token token : tokens) {
      // The coin has no transfers to count, so its size says nothing of its changes.
      if (token.size() > SMALL_TOKEN || token.id().equals(EvmFormat.NATIVE)) {
        rows.addAll(
            sample(token.id(), fromAddress, ROWS_OF_A_SAMPLE, Math.max(0, height - RECENT_BLOCKS)));
      } else {
        small.add(token.id());
      }
    }
    if (!small.isEmpty()) {
      rows.addAll(sample(String.join(" ", small), fromAddress, Integer.MAX_VALUE, 0));
    }
    Map<String, Sample> samples = new HashMap<>();
    rows.stream()
        .collect(groupingBy(row -> row.getString("token")))
        .forEach(
            (token, held) ->
                samples.put(
                    token,
                    new Sample(
                        held.stream().map(row -> row.getString("address")).collect(toSet()),
                        held.stream().anyMatch(row -> row.getBoolean("unknown")))));
    return samples;
  }

  @Override
  public Page holdersAfter(String token, String address, boolean onlyUnknown, int limit) {
    String sql =
        """
        SELECT address, toInt64(count()) AS seen FROM (
            SELECT address FROM %s AND token = {token:String} AND address > {address:String}
            ORDER BY token, address LIMIT {rows:UInt32})
        GROUP BY address ORDER BY address LIMIT {limit:UInt32}
        """
            .formatted(
                onlyUnknown
                    ? "_ranks_at(position = {position:UInt64}) WHERE inverse = bitNot(toUInt256(0))"
                    : CHANGES);
    List<GenericRecord> holders =
        rows(
            sql,
            Map.of("token", token, "address", address, "limit", limit, "rows", ROWS_OF_A_PAGE));
    long seen = holders.stream().mapToLong(row -> row.getLong("seen")).sum();
    return new Page(
        holders.stream().map(row -> row.getString("address")).toList(),
        holders.size() < limit && seen < ROWS_OF_A_PAGE);
  }

  @Override
  public Table<String, String, BigInteger> balances(Set<String> tokens, Set<String> addresses) {
    String sql =
        """
        SELECT token, address, toUInt256(assumeNotNull(balance)) AS amount
        FROM _holdings_at(position = {position:UInt64})
        WHERE address IN splitByChar(' ', {addresses:String}) AND %s AND balance IS NOT NULL
        """
            .formatted(IN_TOKENS);
    Table<String, String, BigInteger> balances = HashBasedTable.create();
    for (GenericRecord row :
        rows(
            sql,
            Map.of("tokens", String.join(" ", tokens), "addresses", String.join(" ", addresses)))) {
      balances.put(row.getString("token"), row.getString("address"), row.getBigInteger("amount"));
    }
    return balances;
  }

  @Override
  public BigInteger burnt(String token) {
    String sql =
        """
        SELECT sum(amount) AS burnt FROM _transfers_at(position = {position:UInt64})
        WHERE token = {token:String} AND to_address = {zero:String}
        """;
    return rows(sql, Map.of("token", token, "zero", EvmFormat.ZERO_ADDRESS))
        .get(0)
        .getBigInteger("burnt");
  }

  @Override
  public List<Doubted> doubtedAfter(long earlier) {
    // The reason ends with the height, and stays when the description changes again.
    String sql =
        """
        SELECT assumeNotNull(contract) AS address, toInt64(min(first_height)) AS first,
               max(toInt64OrZero(extract(ifNull(coverage_reason, ''), '([0-9]+)[.]$'))) AS last
        FROM _descriptions
        WHERE coverage = 'unreliable' AND contract IS NOT NULL
          AND sequence > {earlier:UInt64} AND sequence <= {position:UInt64}
          AND sequence NOT IN (SELECT sequence FROM _reverts WHERE reverted_by <= {position:UInt64})
        GROUP BY address ORDER BY first
        """;
    return rows(sql, Map.of("earlier", earlier)).stream()
        .map(
            row -> new Doubted(row.getString("address"), row.getLong("first"), row.getLong("last")))
        .toList();
  }

  @Override
  public Map<Long, Long> transfersByHeight(List<String> contracts, long from, long to) {
    String sql =
        """
        SELECT toInt64(height) AS block, toInt64(count()) AS transfers
        FROM _transfers_at(position = {position:UInt64})
        WHERE height BETWEEN {from:UInt64} AND {to:UInt64} AND token IN (
            SELECT token FROM _descriptions WHERE contract IN splitByChar(' ', {contracts:String}))
        GROUP BY height
        """;
    return rows(sql, Map.of("contracts", String.join(" ", contracts), "from", from, "to", to))
        .stream()
        .collect(Collectors.toMap(row -> row.getLong("block"), row -> row.getLong("transfers")));
  }

  private List<GenericRecord> sample(String tokens, String from, int rows, long recent) {
    return rows(SAMPLES, Map.of("tokens", tokens, "from", from, "rows", rows, "recent", recent));
  }

  private List<Token> tokens(String condition, Map<String, Object> values) {
    return rows(TOKENS + condition, values).stream()
        .map(
            row ->
                new Token(
                    row.getString("token"),
                    row.getString("kind"),
                    row.hasValue("fractions") ? Math.toIntExact(row.getLong("fractions")) : null,
                    Coverage.valueOf(row.getString("trust")),
                    row.getBigInteger("supply"),
                    row.getLong("size")))
        .toList();
  }

  private List<GenericRecord> rows(String sql, Map<String, Object> values) {
    Map<String, Object> all = new HashMap<>(values);
    all.put("position", sequence);
    return client.queryAll(sql, all, settings(database));
  }

  private static QuerySettings settings(String database) {
    return new QuerySettings()
        .setDatabase(database)
        .serverSetting("max_execution_time", SECONDS_PER_QUERY)
        .serverSetting("max_threads", "1");
  }
}
