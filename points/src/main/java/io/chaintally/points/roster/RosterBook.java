package io.chaintally.points.roster;

import com.clickhouse.client.api.Client;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.points.roster.RosterLog.End;
import io.chaintally.schemas.Failure;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One programme's stored roster. Any number of threads and processes may use it at once. Keep the
 * object: it then reads only what is new.
 */
public final class RosterBook {
  private static final Logger LOG = LoggerFactory.getLogger(RosterBook.class);

  /**
   * What a change came to.
   *
   * @param applied the other entries were there already
   * @param postponed those of the applied that count from the seal, not from their own time
   */
  public record Outcome(int applied, int postponed, Instant sealed) {}

  /** What the roster says of one address. */
  public record Standing(@Nullable Instant kycSince, Roster.@Nullable Referral referral) {}

  private final RosterLog log;
  private Rules rules = new Rules();

  /** Up to which {@link #rules} equal the log. Null while they may hold what it does not. */
  private @Nullable End end;

  /** Reading needs only a login that may read. */
  public RosterBook(Client clickHouse, String programme) {
    log = new RosterLog(clickHouse, programme);
  }

  public synchronized Roster read() {
    catchUp();
    return rules.roster();
  }

  public synchronized Standing of(String address) {
    catchUp();
    return new Standing(rules.kycOf(address), rules.referralOf(address));
  }

  /**
   * Stores all the entries or none.
   *
   * @throws Refusal for the first that breaks a rule
   */
  @CanIgnoreReturnValue
  public synchronized Outcome add(List<Entry> entries) {
    Instant latest = Instant.now().plusSeconds(1);
    for (int i = 0; i < entries.size(); i++) {
      if (entries.get(i).since().isAfter(latest)) {
        throw new Refusal(
            i, entries.get(i).since() + " is in the future", "Check the date and its time zone");
      }
    }
    return change(() -> entries);
  }

  /**
   * To be called just before a batch is published. From then on, the roster before the batch's end
   * never changes: a new entry with an earlier time counts from that end.
   *
   * @param used the roster that the batch was computed with
   * @throws Failure if entries that bear on the batch have changed since
   */
  public synchronized void seal(Instant batchEnd, Roster used) {
    change(
        () -> {
          if (!rules.roster().before(batchEnd).equals(used.before(batchEnd))) {
            throw new Failure(
                "KYC or referrals from before %s changed while the batch ran".formatted(batchEnd),
                "Run the batch again");
          }
          return List.of(Entry.seal(batchEnd));
        });
  }

  /** Checks the entries against the newest roster, again whenever another writer was faster. */
  @CanIgnoreReturnValue
  private Outcome change(Supplier<List<Entry>> wanted) {
    while (true) {
      End seen = catchUp();
      List<Entry> entries = wanted.get();
      List<Entry> applied = new ArrayList<>();
      int postponed = 0;
      for (int i = 0; i < entries.size(); i++) {
        Rules.Effect effect = rules.apply(entries.get(i), i);
        if (effect != Rules.Effect.NONE) {
          end = null;
          applied.add(entries.get(i));
          postponed += effect == Rules.Effect.POSTPONED ? 1 : 0;
        }
      }
      End next = applied.isEmpty() ? seen : log.append(seen, applied);
      if (applied.isEmpty() || !next.equals(seen)) {
        end = next;
        return new Outcome(applied.size(), postponed, rules.sealed());
      }
    }
  }

  @CanIgnoreReturnValue
  private End catchUp() {
    while (true) {
      End from = end;
      if (from == null) {
        from = End.EMPTY;
        rules = new Rules();
      }
      End newest = log.end();
      end = null;
      if (newest.equals(from)
          || from.rows() + log.read(from, newest, this::replay) == newest.rows()) {
        end = newest;
        return newest;
      }
    }
  }

  private void replay(Entry entry) {
    try {
      rules.apply(entry, 0);
    } catch (Refusal e) {
      // Only a restore that joined two different logs can bring this about.
      LOG.warn("{}: a roster entry is passed over. {}.", log.programme(), e.getMessage());
    }
  }
}
