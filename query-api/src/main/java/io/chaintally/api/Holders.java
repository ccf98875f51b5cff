package io.chaintally.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.javalin.http.HttpStatus;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A token's rich list. All pages that follow from one first page show the same block. */
public final class Holders {
  /**
   * A row of the list.
   *
   * @param share of the supply, from 0 to 1
   * @param locked the part of the balance that cannot be spent yet, on chains that have locks
   */
  public record Holder(
      long rank,
      String address,
      String balance,
      @Nullable Double share,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String locked,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String unlocked) {}

  /** The block that a listing shows, and the commit that its first page was read at. */
  private record Listing(long height, long position, long indexedHeight) {}

  /** A cursor's key. */
  private record Place(Listing listing, RichList.Entry entry) {
    static Place parse(List<String> key) {
      try {
        return new Place(
            new Listing(
                Long.parseUnsignedLong(key.get(0)),
                Long.parseUnsignedLong(key.get(1)),
                Long.parseUnsignedLong(key.get(2))),
            new RichList.Entry(Long.parseLong(key.get(3)), key.get(4), new BigInteger(key.get(5))));
      } catch (NumberFormatException | IndexOutOfBoundsException e) {
        throw Cursor.invalid();
      }
    }

    List<String> key() {
      return Stream.of(
              listing.height,
              listing.position,
              listing.indexedHeight,
              entry.rank(),
              entry.address(),
              entry.balance())
          .map(Object::toString)
          .toList();
    }
  }

  private Holders() {}

  static Envelope list(Reading reading, Parameters request) {
    return list(reading, request, requireNonNull(request.token()));
  }

  public static Envelope list(Reading reading, Parameters request, String id) {
    boolean ascending = isAscending(request);
    int limit = request.limit();
    long skipped = request.number("from", 0, Long.MAX_VALUE, 0);
    Cursor cursor = request.cursor();
    Place place = cursor == null ? null : Place.parse(cursor.key());
    Listing listing =
        place == null
            ? new Listing(
                reading.heightOf(request.at()),
                reading.commit().position(),
                reading.indexedHeight())
            : requireUnchanged(reading, id, place.listing());
    TokenInfo token = Tokens.at(reading, id, listing.height());
    List<RichList.Entry> entries;
    boolean upwards = ascending != (cursor != null && cursor.backwards());
    LockedList.Order order = LockedList.Order.asked(reading, request);
    if (order == LockedList.Order.BALANCE) {
      RichList richList = new RichList(reading, token, listing.height());
      entries =
          place == null
              ? richList.fromEnd(ascending, skipped, limit)
              : richList.beside(place.entry(), upwards, limit);
    } else {
      LockedList list = new LockedList(reading, token, listing.height(), order);
      entries =
          place == null
              ? list.fromEnd(ascending, skipped, limit)
              : list.beside(place.entry(), upwards, limit);
    }
    Locked locked =
        Locked.of(
            reading,
            listing.height(),
            List.of(id),
            Lists.transform(entries, RichList.Entry::address));
    entries = ascending ? Lists.reverse(entries) : entries;

    long firstRank = ascending ? token.knownHolders() : 1;
    long lastRank = ascending ? 1 : token.knownHolders();
    RichList.Entry first = Iterables.getFirst(entries, null);
    RichList.Entry last = Iterables.getLast(entries, null);
    return new Envelope(
            Lists.transform(entries, each -> holder(each, token, locked)), listing.indexedHeight())
        .with("height", listing.height())
        .with("token", token)
        .with(
            "next",
            last == null || last.rank() == lastRank
                ? null
                : request.cursorAt(new Place(listing, last).key(), false))
        .with(
            "previous",
            first == null || first.rank() == firstRank
                ? null
                : request.cursorAt(new Place(listing, first).key(), true));
  }

  public static boolean isAscending(Parameters request) {
    return Boolean.TRUE.equals(request.parsed("sort", Holders::isAscending));
  }

  private static boolean isAscending(String sort) {
    if (!sort.equalsIgnoreCase("asc") && !sort.equalsIgnoreCase("desc")) {
      throw new IllegalArgumentException("expected desc or asc");
    }
    return sort.equalsIgnoreCase("asc");
  }

  private static Listing requireUnchanged(Reading reading, String token, Listing listing) {
    if (listing.height() < 0 || listing.position() < 0) {
      throw Cursor.invalid();
    }
    String sql =
        """
        WITH orphans AS (SELECT sequence FROM _reverts WHERE reverted_by <= {position:UInt64})
        SELECT 1 FROM _blocks
        WHERE height >= {height:UInt64} AND sequence <= {listed:UInt64} AND sequence NOT IN orphans
          AND NOT EXISTS (
            SELECT 1 FROM _token_history
            WHERE token = {token:String} AND height = {height:UInt64} AND sequence > {listed:UInt64}
              AND sequence <= {position:UInt64} AND sequence NOT IN orphans)
        LIMIT 1
        """;
    if (listing.position() != reading.commit().position()
        && reading.row(
                sql,
                Map.of("token", token, "height", listing.height(), "listed", listing.position()))
            == null) {
      throw new Problem(
          HttpStatus.CONFLICT,
          "A reorganisation or an audit changed block %d, which this list showed. Start from the first page."
              .formatted(listing.height()));
    }
    return listing;
  }

  private static Holder holder(RichList.Entry entry, TokenInfo token, Locked locked) {
    String balance = entry.balance().toString();
    return new Holder(
        entry.rank(),
        entry.address(),
        balance,
        share(entry.balance(), token),
        locked.locked(token.id(), entry.address()),
        locked.unlocked(token.id(), entry.address(), balance));
  }

  /** Of the supply, from 0 to 1. Null if that is not known. */
  public static @Nullable Double share(BigInteger amount, TokenInfo token) {
    return token.supply() == null
        ? null
        : new BigDecimal(amount)
            .divide(new BigDecimal(token.supply()), MathContext.DECIMAL64)
            .doubleValue();
  }
}
