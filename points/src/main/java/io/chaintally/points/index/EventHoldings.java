package io.chaintally.points.index;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNullElse;

import io.chaintally.points.programme.Asset;
import io.chaintally.points.programme.EventRule;
import io.chaintally.points.programme.Span;
import io.chaintally.points.sql.RowReader;
import io.chaintally.schemas.Failure;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What each account has in a contract, by that contract's deposit and withdrawal events. */
public final class EventHoldings implements Holdings {
  private final Index index;
  private final Asset.Events events;
  private final IndexedToken token;

  /** Fails unless the index has every event up to the span's end. */
  public EventHoldings(Index index, Asset.Events events, Span span) {
    this.index = index;
    this.events = events;
    if (!index.scope().isFull() || !index.format().keepsLogsOf(events.contract())) {
      throw new Failure(
          "%s keeps no logs of %s".formatted(index.name(), events.contract()),
          "Index it with --scope full, and on Cosmos with --wasm-contract. Or use a receipt token or positions");
    }
    if (!index.startsAtGenesis()
        && requireNonNullElse(events.deployed(), 0L) < index.startHeight()) {
      throw new Failure(
          "%s is indexed from block %d, and %s may have had deposits before"
              .formatted(index.name(), index.startHeight(), events.contract()),
          "If it is younger, give the height of its creation as deployed. If not, index from there");
    }
    index.cut(span.to());
    token = IndexedToken.find(index, events.token());
  }

  @Override
  public Moves read(Span span, boolean withEarlier, @Nullable Set<String> only) {
    Index.Stretch blocks = index.stretch(span);
    long first =
        Math.max(withEarlier ? 0 : blocks.first(), requireNonNullElse(events.deployed(), 0L));
    String query =
        """
        SELECT height, toInt64(position), time, topics, data FROM _logs
        WHERE height >= %d AND height < %d AND address = {contract:String} AND %s
        ORDER BY height, sequence, position
        """
            .formatted(first, blocks.end(), Index.CANONICAL);
    DatedMoves moves = new DatedMoves(this::after);
    try (RowReader rows = index.stream(query, Map.of("contract", events.contract()))) {
      for (List<Long> last = List.of(); rows.hasRow(); ) {
        List<Long> place = List.of(rows.int64(), rows.int64());
        Log log =
            new Log(
                place.get(0),
                blocks.timeOf(place.get(0), rows.int64()),
                rows.bytes(),
                rows.bytes());
        // A row stands twice until a merge, if its batch was sent twice.
        if (!place.equals(last)) {
          log.add(events.deposits(), false, only, moves);
          log.add(events.withdrawals(), true, only, moves);
        }
        last = place;
      }
    }
    return moves;
  }

  @Override
  public String seal(long time) {
    return String.join(
        " ",
        events.token() + " " + token.decimals(),
        events.contract() + " " + events.deployed() + " " + events.overdraws(),
        events.deposits().stream().map(EventRule::identity).sorted().toList().toString(),
        events.withdrawals().stream().map(EventRule::identity).sorted().toList().toString(),
        index.hashAt(Math.max(0, index.cut(time) - 1)));
  }

  private BigDecimal after(String account, long time, BigDecimal before, BigDecimal change) {
    BigDecimal balance = before.add(change);
    if (balance.signum() < 0 && !events.overdraws()) {
      throw new Failure(
          "%s takes more out of %s at %s than its events put in"
              .formatted(account, events.contract(), Span.text(time)),
          "List every event that deposits. If the rest is interest, add overdraws: true");
    }
    return balance.max(ZERO);
  }

  private final class Log {
    private final long height;
    private final long time;
    private final byte[] topics;
    private final byte[] data;

    Log(long height, long time, byte[] topics, byte[] data) {
      this.height = height;
      this.time = time;
      this.topics = topics;
      this.data = data;
    }

    void add(List<EventRule> rules, boolean isOut, @Nullable Set<String> only, DatedMoves moves) {
      try {
        for (EventRule rule : rules) {
          EventRule.Move move = rule.read(topics, data);
          String account = move == null ? null : index.format().address(move.account());
          if (move != null && account != null && (only == null || only.contains(account))) {
            BigDecimal amount = token.whole(move.amount());
            moves.of(account).merge(time, isOut ? amount.negate() : amount, BigDecimal::add);
          }
        }
      } catch (IllegalArgumentException e) {
        throw new Failure(
            "A log of %s in block %d does not fit its event: %s"
                .formatted(events.contract(), height, e.getMessage()),
            "Correct the event in the programme",
            e);
      }
    }
  }
}
