package io.chaintally.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import io.chaintally.chains.ChainFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one address holds. */
final class Balances {
  /**
   * @param reason why the balance is null
   */
  record Balance(
      String token,
      @Nullable String balance,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String pendingRewards,
      @Nullable String symbol,
      @Nullable Long decimals,
      String coverage,
      @Nullable String reason) {}

  /** The address's rows of current state: one for each token that it ever moved. */
  static final String HOLDINGS =
      """
      _holdings_at(position = {position:UInt64})
      WHERE address = {address:String} AND ({token:String} = '' OR token = {token:String})
      """;

  private static final String CURRENT =
      "SELECT token, CAST(balance, 'Nullable(UInt256)') AS value, 0 AS age FROM " + HOLDINGS;

  private static final String CHANGES =
      """
      _changes_at(position = {position:UInt64})
      WHERE token IN (SELECT token FROM %s) AND address = {address:String}
      """
          .formatted(HOLDINGS);

  /**
   * The changes up to the height, and as the oldest value what a partial token's first change
   * started from. Not a coin's zero: some nodes show that for a new contract that held coins.
   */
  private static final String PAST =
      """
      SELECT token, balance AS value, {position:Int64} - toInt64(sequence) AS age
      FROM %1$s AND height <= {height:Int64}
      UNION ALL
      SELECT token, if(first.2 < 0, first.1 + first.3, toUInt256(first.1 - first.3)) AS opening,
          9223372036854775806
      FROM (SELECT token, argMin((balance, delta_sign, delta_size), sequence) AS first
            FROM %1$s GROUP BY token)
      WHERE opening IS NOT NULL AND (opening != 0 OR token != 'native')
          AND token IN (SELECT token FROM _tokens_at(position = {position:UInt64})
                        WHERE token IN (SELECT token FROM %2$s) AND coverage = 'partial')
      """
          .formatted(CHANGES, HOLDINGS);

  /** The token that was asked for, or else the native coin, has a value even without a row. */
  private static final String LATEST =
      """
      SELECT token, argMin(tuple(value), age).1 AS amount
      FROM (%s UNION ALL SELECT {always:String}, toUInt256OrNull({untouched:String}), 9223372036854775807)
      GROUP BY token
      HAVING amount IS NULL OR amount != 0 OR token = {token:String}
      """;

  private Balances() {}

  static Envelope list(Reading reading, Parameters request) {
    String address = request.address();
    String only = request.token();
    long height = reading.heightOf(request.at());
    TokenInfo always =
        Tokens.at(reading, requireNonNullElse(only, ChainFormat.NATIVE), reading.indexedHeight());
    boolean untouchedIsZero =
        always.knowsEveryHolder()
            && reading.network().format().whyUntracked(always.id(), address) == null;
    Page page =
        Page.of(
            reading,
            request,
            LATEST.formatted(height == reading.indexedHeight() ? CURRENT : PAST),
            Map.of(
                "address",
                address,
                "token",
                Strings.nullToEmpty(only),
                "height",
                height,
                "always",
                always.id(),
                "untouched",
                untouchedIsZero ? "0" : "unknown"),
            Page.Key.text("token"));
    Map<String, TokenInfo> tokens =
        only != null
            ? Map.of(only, always)
            : Tokens.find(reading, Lists.transform(page.rows(), row -> row.text("token")));
    List<Balance> balances =
        page.rows().stream()
            .map(row -> describe(reading, address, height, row, tokens))
            .filter(balance -> only != null || !"0".equals(balance.balance()))
            .toList();
    return page.answer(reading, balances).with("height", height);
  }

  private static Balance describe(
      Reading reading, String address, long height, Row row, Map<String, TokenInfo> tokens) {
    TokenInfo token = requireNonNull(tokens.get(row.text("token")));
    String amount = row.amount("amount");
    String untracked = reading.network().format().whyUntracked(token.id(), address);
    String reason = untracked != null ? untracked : token.coverageReason();
    Network.Node node = reading.network().node();
    if (!token.hasBalances() && node != null) {
      String hash = Blocks.at(reading, height).hash();
      try {
        amount = node.balance(address, hash).toString();
      } catch (RuntimeException e) {
        reason += " The node was asked, and gave no balance for this block.";
      }
    }
    boolean earns = reading.network().hasStake() && token.id().equals(ChainFormat.NATIVE);
    return new Balance(
        token.id(),
        amount,
        earns && amount != null
            ? Participation.pendingRewards(reading, address, height, amount)
            : null,
        token.symbol(),
        token.decimals(),
        token.coverage(),
        amount == null ? reason : null);
  }
}
