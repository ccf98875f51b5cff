package io.chaintally.sink;

import com.clickhouse.client.api.query.GenericRecord;
import com.google.common.collect.ImmutableList;
import io.chaintally.schemas.Voting;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Derives snapshots and aggregates from the stored stake changes, inside ClickHouse. Following the
 * chain, catching up after a setting was turned on, and rebuilding are all the same work.
 */
final class StakeDerivation {
  private static final Logger LOG = LoggerFactory.getLogger(StakeDerivation.class);
  private static final int COARSEST = 100_000;
  private static final int CHUNK = Voting.FULL_LIST_ROUNDS;

  private enum Kind {
    SNAPSHOTS("_stake_snapshots"),
    AGGREGATES("_stake_ag10", "_stake_ag1k", "_stake_ag100k");

    /**
     * Rows in the first would stand twice if sent twice. Those in the others replace themselves.
     */
    final ImmutableList<String> tables;

    Kind(String... tables) {
      this.tables = ImmutableList.copyOf(tables);
    }

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final Database database;
  private final StakeSettings settings;
  private final String snapshotsSql = Migrations.resource("derive-snapshots.sql");
  private final String aggregatesSql = Migrations.resource("derive-aggregates.sql");

  /** The last round of each kind that is derived. */
  private final Map<Kind, Long> derived = new EnumMap<>(Kind.class);

  StakeDerivation(Database database, StakeSettings settings) {
    this.database = database;
    this.settings = settings;
    setSmallBinLifetime(settings.ag10Days());

    String sameBin =
        "SELECT 1 FROM _stake_derived WHERE name = 'aggregates' AND bin = " + settings.bin();
    if (database.query(sameBin).isEmpty()) {
      clear(Kind.AGGREGATES);
    }
  }

  static boolean isIn(Database database) {
    return database.has("_stake_derived");
  }

  static List<String> tables() {
    return Stream.of(Kind.values()).flatMap(kind -> kind.tables.stream()).toList();
  }

  /** A bin that is still growing cannot be cut back, so a cut keeps the rows up to this round. */
  static long lastWholeBin(long lastRound) {
    return floor(lastRound + 1, COARSEST) - 1;
  }

  /** After a cut. If a crash loses a mark, that kind is derived from the start. */
  static void lowerMarks(Database database, long lastRound) {
    List<GenericRecord> marks =
        database.query("SELECT name, bin, through FROM _stake_derived FINAL");
    database.truncate("_stake_derived");
    Rows rows = new Rows("_stake_derived", "name, bin, through");
    for (GenericRecord mark : marks) {
      rows.string(mark.getString(1))
          .int32(mark.getInteger(2))
          .int64(Math.min(mark.getLong(3), lastWholeBin(lastRound)));
    }
    database.insert(rows);
  }

  /** Throws away all that is derived, and derives it again. */
  void rebuild(Commit last) {
    Stream.of(Kind.values()).forEach(this::clear);
    deriveFor(last);
  }

  /** Comes before the commit is written, so that its rounds are whole in every table. */
  void deriveFor(Commit commit) {
    if (settings.snapshots()) {
      derive(Kind.SNAPSHOTS, commit.height() + Voting.LAG);
    }
    if (settings.aggregates()) {
      derive(Kind.AGGREGATES, commit.height() + Voting.LAG);
    }
  }

  private void derive(Kind kind, long lastRound) {
    long through = derived.computeIfAbsent(kind, this::resume);
    if (lastRound - through > 100 * CHUNK) {
      LOG.info("Building the stake {} of rounds {} to {}.", kind.label(), through + 1, lastRound);
    }
    while (through < lastRound) {
      long first = through + 1;
      through = Math.min(lastRound, floor(first, CHUNK) + CHUNK - 1);
      if (kind == Kind.SNAPSHOTS) {
        database.execute(snapshotsSql, Map.of("first", first, "last", through));
      } else {
        aggregate(first, through);
      }
      mark(kind, through);
      derived.put(kind, through);
      if (kind == Kind.AGGREGATES && (through + 1) % COARSEST == 0) {
        expireCoarse(through);
      }
    }
  }

  private void aggregate(long first, long last) {
    int bin = settings.bin();
    long finished = floor(last + 1, bin) - 1;
    if (finished >= first) {
      database.execute(
          aggregatesSql,
          Map.of(
              "first",
              floor(first, CHUNK),
              "last",
              finished,
              "new_from",
              floor(first, bin),
              "bin",
              bin));
    }
  }

  /** Finds where to go on, and removes the rows of a step that was cut short. */
  private long resume(Kind kind) {

    long through =
        database
            .query(
                """
                SELECT greatest((SELECT toInt64(min(round)) - 1 FROM _stake_rounds), ifNull(maxOrNull(through), -1))
                FROM _stake_derived WHERE name = '%s'
                """
                    .formatted(kind.label()))
            .get(0)
            .getLong(1);
    long redoFrom = kind == Kind.SNAPSHOTS ? through + 1 : floor(through + 1, settings.bin());
    database.deleteAny(kind.tables.get(0), "round >= " + redoFrom);
    if (kind == Kind.AGGREGATES) {
      expireCoarse(through);
    }
    return through;
  }

  /**
   * Not by TTL, which would take a bin that is still growing, and leave later a part of its sum.
   */
  private void expireCoarse(long through) {
    expire("_stake_ag1k", floor(through + 1, CHUNK), settings.ag1kDays());
    expire("_stake_ag100k", floor(through + 1, COARSEST), settings.ag100kDays());
  }

  private void expire(String table, long firstUnfinished, int days) {
    if (days > 0) {
      database.deleteAny(
          table, "round < %d AND ts < now() - toIntervalDay(%d)".formatted(firstUnfinished, days));
    }
  }

  private void clear(Kind kind) {
    // The mark goes first: without it the views refuse, rather than show a part.
    database.deleteAny("_stake_derived", "name = '%s'".formatted(kind.label()));
    kind.tables.forEach(database::truncate);
    mark(kind, -1);
  }

  private void mark(Kind kind, long through) {
    Rows row = new Rows("_stake_derived", "name, bin, through");
    database.insert(row.string(kind.label()).int32(settings.bin()).int64(through));
  }

  private void setSmallBinLifetime(int days) {
    String table = "_stake_ag10";
    String engine =
        database
            .query(
                "SELECT engine_full FROM system.tables WHERE database = currentDatabase() AND name = '%s'"
                    .formatted(table))
            .get(0)
            .getString(1);
    String lifetime = "TTL ts + toIntervalDay(%d)".formatted(days);
    if (days == 0 && engine.contains(" TTL ")) {
      database.execute("ALTER TABLE %s REMOVE TTL".formatted(table));
    } else if (days > 0 && !engine.contains(lifetime)) {
      database.execute("ALTER TABLE %s MODIFY %s".formatted(table, lifetime));
    }
  }

  private static long floor(long round, int multiple) {
    return round - round % multiple;
  }
}
