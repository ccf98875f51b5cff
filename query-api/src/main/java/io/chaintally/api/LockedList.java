package io.chaintally.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A token's holders after one block, in an order that no table keeps. Each page reads all of them.
 * The largest come first, and equal ones by address.
 */
public final class LockedList {
  /** What ranks the holders. */
  public enum Order {
    BALANCE("balance", "UInt256"),
    LOCKED("locked", "UInt256"),
    UNLOCKED("toUInt256(balance - locked)", "UInt256"),
    ADDRESS("address", "String");

    private final String key;
    private final String type;

    Order(String key, String type) {
      this.key = key;
      this.type = type;
    }

    static Order asked(Reading reading, Parameters request) {
      Order order = requireNonNullElse(request.parsed("by", Order::parse), BALANCE);
      if (order != BALANCE && !reading.network().format().hasLocks()) {
        throw Problem.unanswerable("No locks are indexed on this chain. Rank by balance.");
      }
      return order;
    }

    private static Order parse(String text) {
      return Stream.of(BALANCE, LOCKED, UNLOCKED)
          .filter(order -> order.name().equalsIgnoreCase(text.strip()))
          .findAny()
          .orElseThrow(() -> new IllegalArgumentException("expected balance, locked or unlocked"));
    }
  }

  /** A place in the list, which need not be a holder's. The key is of the order's type. */
  public record Place(String key, String address) {}

  private static final String PRESENT =
      """
      SELECT address, bitNot(inverse) AS balance FROM _ranks_at(position = {position:UInt64})
      WHERE token = {token:String}
      """;

  /** The sums wrap around, which makes them right. */
  private static final String PAST =
      """
      SELECT address, sum(part) AS balance FROM (
          SELECT address, balance AS part FROM (%s)
          UNION ALL
          SELECT address, assumeNotNull(toUInt256(-delta_sign * toInt256(delta_size)))
          FROM _changes_at(position = {position:UInt64})
          WHERE token = {token:String} AND height > {height:UInt64})
      GROUP BY address HAVING balance != 0
      """
          .formatted(PRESENT);

  private static final String PAGE =
      """
      SELECT address, balance, count() OVER () AS remaining
      FROM (%s) AS holders
      LEFT JOIN (
          SELECT address, locked FROM _locked_at(height = {height:UInt64}) WHERE token = {token:String}
      ) AS locks USING address
      WHERE %s ORDER BY %s LIMIT %d OFFSET %d
      """;

  private final Reading reading;
  private final TokenInfo token;
  private final long height;
  private final Order order;

  /** Takes a token with the totals of that height. */
  public LockedList(Reading reading, TokenInfo token, long height, Order order) {
    if (!token.knowsEveryHolder()) {
      throw Problem.unanswerable(
          "This order needs every balance of %s. %s".formatted(token.id(), token.coverageReason()));
    }
    this.reading = reading;
    this.token = token;
    this.height = height;
    this.order = order;
  }

  /** The holders that follow a place or an end, the nearest first. */
  public List<RichList.Entry> after(@Nullable Place place, boolean upwards, int limit) {
    return read(place, upwards, 0, limit);
  }

  /** As {@link RichList#fromEnd}. */
  List<RichList.Entry> fromEnd(boolean bottom, long skipped, int limit) {
    List<RichList.Entry> entries =
        skipped >= token.knownHolders() ? List.of() : read(null, bottom, skipped, limit);
    return bottom ? Lists.reverse(entries) : entries;
  }

  /** The holders just above or just below one, in rank order. */
  List<RichList.Entry> beside(RichList.Entry entry, boolean upwards, int limit) {
    if (entry.rank() < 1 || entry.rank() > token.knownHolders()) {
      throw Cursor.invalid();
    }
    return fromEnd(
        upwards, upwards ? token.knownHolders() - entry.rank() + 1 : entry.rank(), limit);
  }

  private List<RichList.Entry> read(
      @Nullable Place place, boolean upwards, long skipped, int limit) {
    Map<String, Object> values = new HashMap<>(Map.of("token", token.id(), "height", height));
    String beyond = "true";
    if (place != null) {
      values.putAll(Map.of("key", place.key(), "address", place.address()));
      beyond =
          "%1$s %3$s {key:%2$s} OR (%1$s = {key:%2$s} AND address %4$s {address:String})"
              .formatted(order.key, order.type, upwards ? ">" : "<", upwards ? "<" : ">");
    }
    String sql =
        PAGE.formatted(
            height == reading.indexedHeight() ? PRESENT : PAST,
            beyond,
            order.key + (upwards ? ", address DESC" : " DESC, address"),
            limit,
            skipped);
    List<RichList.Entry> entries = new ArrayList<>();
    for (Row row : reading.rows(sql, values)) {
      long fromHere = row.number("remaining") - skipped - entries.size();
      entries.add(
          new RichList.Entry(
              upwards ? fromHere : token.knownHolders() - fromHere + 1,
              row.text("address"),
              new BigInteger(requireNonNull(row.amount("balance")))));
    }
    return entries;
  }
}
