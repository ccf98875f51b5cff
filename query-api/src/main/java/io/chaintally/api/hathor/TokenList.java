package io.chaintally.api.hathor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.chaintally.api.Blocks;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.Row;
import io.chaintally.api.TokenInfo;
import io.chaintally.api.Tokens;
import io.chaintally.chains.hathor.HathorFormat;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The tokens that exist. */
final class TokenList {
  private static final String UID = "if(token = 'native', '00', token)";

  /** Each sorts by a text, so that one kind of cursor serves all. Times rise with the heights. */
  static final ImmutableMap<String, String> ORDERS =
      ImmutableMap.of(
          "transaction_timestamp", "leftPad(toString(first_height), 20, '0')",
          "uid", UID,
          "id", UID,
          "name", "ifNull(name, '')",
          "symbol", "ifNull(symbol, '')",
          "version", "toString(indexOf(['native', 'deposit', 'fee'], standard))");

  private static final String PAGE =
      """
      SELECT *, %s AS uid, %s AS sort_key FROM (%s) WHERE standard != '%s' AND %s
      ORDER BY (sort_key, uid) %s LIMIT %d
      """;

  /**
   * One token.
   *
   * @param timestamp of the step that first had it
   * @param version 0 for HTR, 1 for a deposit token and 2 for a fee token
   */
  record TokenHit(
      String id,
      @Nullable String name,
      @Nullable String symbol,
      @JsonProperty("transaction_timestamp") long timestamp,
      @JsonProperty("transactions_count") long transactions,
      @Nullable Integer version,
      boolean nft,
      List<String> sort) {}

  record TokenHits(List<TokenHit> hits, @JsonProperty("has_next") boolean hasNext) {}

  private final TransactionCounts counts = new TransactionCounts();

  TokenHits search(Reading reading, Query query) {
    String key = query.choice("sort_by", ORDERS);
    boolean ascending = query.isAscending();
    Query.After after = query.after(".*");
    String text = Strings.nullToEmpty(query.given().text("search_text")).strip();
    Map<String, Object> values = new HashMap<>(Tokens.searchFor("search_text", text));
    String matching =
        Tokens.MATCHING + (text.equals(HathorFormat.HTR_UID) ? " OR token = 'native'" : "");
    String beyond = "true";
    if (after != null) {
      values.put("key", HexFormat.of().formatHex(after.key().getBytes(UTF_8)));
      values.put("uid", after.id());
      beyond =
          "(sort_key, uid) %s (unhex({key:String}), {uid:String})".formatted(ascending ? ">" : "<");
    }
    return read(reading, key, matching, beyond, values, ascending, query.limit());
  }

  TokenHits one(Reading reading, Query query) {
    String all = "SELECT * FROM _tokens_at(position = {position:UInt64})";
    Map<String, Object> id = Map.of("id", requireNonNull(query.given().token()));
    TokenHits found = read(reading, UID, all, "token = {id:String}", id, true, 1);
    if (found.hits().isEmpty()) {
      throw Problem.notFound("No token has this uid, or its creation was voided.");
    }
    return found;
  }

  private TokenHits read(
      Reading reading,
      String key,
      String tokens,
      String condition,
      Map<String, Object> values,
      boolean ascending,
      int limit) {
    reading.indexedHeight();
    List<Row> rows =
        reading.rows(
            PAGE.formatted(
                UID,
                key,
                tokens,
                HathorFormat.DELETED,
                condition,
                ascending ? "ASC" : "DESC",
                limit + 1),
            values);
    List<Row> page = rows.subList(0, Math.min(limit, rows.size()));
    Map<Long, Blocks.BlockInfo> steps =
        Blocks.find(reading, Lists.transform(page, row -> row.number("first_height")));
    Map<String, Long> transactions =
        counts.of(reading, Lists.transform(page, row -> row.text("token")));
    List<TokenHit> hits = new ArrayList<>();
    for (Row row : page) {
      TokenInfo token = TokenInfo.of(row, row);
      hits.add(
          new TokenHit(
              row.text("uid"),
              token.name(),
              token.symbol(),
              Instant.parse(requireNonNull(steps.get(token.firstHeight())).time()).getEpochSecond(),
              transactions.getOrDefault(token.id(), 0L),
              version(token.standard()),
              Objects.equals(token.decimals(), 0L),
              List.of(row.text("sort_key"), row.text("uid"))));
    }
    return new TokenHits(hits, rows.size() > limit);
  }

  private static @Nullable Integer version(String standard) {
    return standard.equals(HathorFormat.CUSTOM)
        ? null
        : HathorFormat.VERSIONS.indexOf(standard) + 1;
  }
}
