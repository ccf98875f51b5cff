package io.chaintally.api.explorer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.chaintally.api.Envelope;
import io.chaintally.api.Page;
import io.chaintally.api.Parameters;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.Row;
import io.chaintally.avro.Coverage;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** ERC-721 and ERC-1155 contracts. One of the first is one token, and of the second one an id. */
public final class NftCollections {
  static final String ERC721 = "erc721";
  static final String ERC1155 = "erc1155";

  private static final String SQL =
      """
      SELECT assumeNotNull(contract) AS address, standard, min(token) AS first_token,
          argMin(name, token) AS its_name, argMin(symbol, token) AS its_symbol,
          if(standard = 'erc721', sum(known_supply), toUInt256(countIf(known_holders > 0))) AS items,
          sum(known_holders) AS holdings, sum(transfers) AS moves, min(first_height) AS since_height,
          max(coverage) AS worst, argMax(coverage_reason, (coverage, token)) AS reason
      FROM _tokens_at(position = {position:UInt64})
      WHERE standard IN ('erc721', 'erc1155') AND %s
      GROUP BY address, standard
      """;

  private static final String OF_CONTRACT = "startsWith(token, {contract:String})";

  private static final String ERC1155_HOLDERS =
      """
      SELECT uniqExact(address) AS holders FROM _ranks_at(position = {position:UInt64})
      WHERE startsWith(token, {prefix:String}) AND NOT startsWith(token, concat({prefix:String}, 'erc'))
      """;

  /**
   * A collection.
   *
   * @param token null for ERC-1155, whose items are tokens
   * @param items those that somebody holds
   */
  public record NftCollection(
      String contract,
      @Nullable String token,
      String standard,
      @Nullable String name,
      @Nullable String symbol,
      @Nullable Long items,
      @Nullable Long holders,
      long transfers,
      long firstHeight,
      String coverage,
      @Nullable String coverageReason) {}

  private NftCollections() {}

  static Envelope list(Reading reading, Parameters request) {
    reading.indexedHeight();
    Page page =
        Page.of(
            reading,
            request,
            SQL.formatted("true"),
            Map.of(),
            Page.Key.descending("moves"),
            Page.Key.text("first_token"));
    return page.answer(reading, Lists.transform(page.rows(), row -> describe(reading, row, false)));
  }

  static Envelope get(Reading reading, Parameters request) {
    return reading.answer(describe(reading, require(reading, request), true));
  }

  static NftCollection named(Reading reading, Parameters request) {
    return describe(reading, require(reading, request), false);
  }

  static @Nullable NftCollection find(Reading reading, String contract) {
    Row row = row(reading, contract);
    return row == null ? null : describe(reading, row, false);
  }

  private static Row require(Reading reading, Parameters request) {
    String contract =
        requireNonNull(request.parsed("contract", reading.network().format()::address));
    Row row = row(reading, contract);
    if (row == null) {
      reading.indexedHeight();
      throw reading.network().scope().keeps(contract)
          ? Problem.notFound(
              "%s is no collection: no ERC-721 or ERC-1155 transfer of it was seen from height %d to %d."
                  .formatted(contract, reading.commit().startHeight(), reading.indexedHeight()))
          : Problem.unanswerable(
              "%s is outside the network's scope, %s."
                  .formatted(contract, reading.network().scope()));
    }
    return row;
  }

  private static @Nullable Row row(Reading reading, String contract) {
    return reading.row(
        SQL.formatted(OF_CONTRACT) + "ORDER BY standard DESC", Map.of("contract", contract));
  }

  /** Counting an ERC-1155 collection's holders reads all of them, which a list cannot afford. */
  private static NftCollection describe(Reading reading, Row row, boolean countsHolders) {
    String contract = row.text("address");
    boolean unique = row.text("standard").equals(ERC721);
    String coverage = row.text("worst");
    String reason = row.textOrNull("reason");
    if (!unique && reason == null && reading.network().scope().itemsOf(contract) != null) {
      coverage = Coverage.partial.name();
      reason = "Only the ids that --token names are indexed.";
    }
    boolean complete = coverage.equals(Coverage.complete.name());
    Long holders = null;
    if (complete && unique) {
      holders = row.number("holdings");
    } else if (complete && countsHolders) {
      holders =
          requireNonNull(reading.row(ERC1155_HOLDERS, Map.of("prefix", contract + ":")))
              .number("holders");
    }
    return new NftCollection(
        contract,
        unique ? row.text("first_token") : null,
        row.text("standard"),
        row.textOrNull("its_name"),
        row.textOrNull("its_symbol"),
        complete ? Long.valueOf(requireNonNull(row.amount("items"))) : null,
        holders,
        row.number("moves"),
        row.number("since_height"),
        coverage,
        reason);
  }
}
