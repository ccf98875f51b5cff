package io.chaintally.points.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.chaintally.files.Column;
import io.chaintally.files.Sheet;
import io.chaintally.points.programme.Asset;
import io.chaintally.points.programme.Span;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Positions from a file. Each row says what an address has from a time on, until its next row. */
public final class ListedHoldings implements Holdings {
  private static final Column ADDRESS = Column.required("address", "account", "wallet");
  private static final Column TIME = Column.required("time", "from", "date", "timestamp");
  private static final Column AMOUNT = Column.required("amount", "balance");

  private record Position(String address, long time, BigDecimal amount) {}

  private final List<Position> positions = new ArrayList<>();

  /** Reads the file, and fails unless it can speak for the whole span. */
  public ListedHoldings(Asset.Listed listed, Span span, long now) {
    if (span.to() > now) {
      throw new Behind(
          "%s cannot tell what is held up to %s".formatted(listed.location(), Span.text(span.to())),
          "Wait until then, or stop earlier with --until");
    }
    Map<Map.Entry<String, Long>, BigDecimal> seen = new HashMap<>();
    long newest = Span.ALWAYS;
    for (Sheet.Row row : listed.location().read(ADDRESS, TIME, AMOUNT).rows()) {
      Position position =
          new Position(
              row.parsed(ADDRESS, listed.speller()),
              row.time(TIME).getEpochSecond(),
              row.decimal(AMOUNT).stripTrailingZeros());
      if (position.amount().signum() < 0) {
        throw row.failure("the amount is below zero", "Give what is held, not how it changed");
      }
      BigDecimal earlier =
          seen.put(Map.entry(position.address(), position.time()), position.amount());
      if (earlier == null) {
        positions.add(position);
      } else if (earlier.compareTo(position.amount()) != 0) {
        throw row.failure(
            "an earlier row gives this address another amount at this time",
            "Keep one, with the whole amount");
      }
      newest = Math.max(newest, position.time());
    }
    if (listed.staleAfter() != null && newest < span.to() - listed.staleAfter()) {
      throw new Behind(
          "%s has no row after %s"
              .formatted(listed.location(), Span.text(span.to() - listed.staleAfter())),
          "Bring it up to date, or stop earlier with --until");
    }
    positions.sort(Comparator.comparing(Position::address).thenComparingLong(Position::time));
  }

  @Override
  public Moves read(Span span, boolean withEarlier, @Nullable Set<String> only) {
    DatedMoves moves = new DatedMoves((address, time, before, amount) -> amount);
    for (Position position : positions) {
      if (position.time() < span.to()
          && (withEarlier || position.time() >= span.from())
          && (only == null || only.contains(position.address()))) {
        moves.of(position.address()).put(position.time(), position.amount());
      }
    }
    return moves;
  }

  @Override
  public String seal(long time) {
    Hasher hash = Hashing.sha256().newHasher();
    for (Position position : positions) {
      if (position.time() < time) {
        hash.putString(position.address() + " " + position.amount(), UTF_8)
            .putLong(position.time());
      }
    }
    return hash.hash().toString();
  }
}
