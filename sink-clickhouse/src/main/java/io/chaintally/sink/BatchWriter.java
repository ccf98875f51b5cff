package io.chaintally.sink;

import io.chaintally.avro.Contents;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes batches so that each counts exactly once. After an error, only a new one may go on. */
record BatchWriter(Database database, @Nullable StakeDerivation stake) {
  /**
   * Removes what an unfinished batch left, and returns the last commit.
   *
   * <p>The versions that it opened can do harm, since the next batch may end elsewhere and net them
   * away. Its facts will be replaced, and the versions that it closed do end where it said.
   */
  @Nullable Commit recover() {
    Commit last = Commit.newest(database, "true");
    long position = last == null ? 0 : last.sequence();
    StateRows.TABLES.forEach(table -> database.deleteAny(table, "since > " + position));
    reopenRanks(position);
    return last;
  }

  /** Readers count holders as opening rows less closing rows, so no closing row may come twice. */
  private void reopenRanks(long position) {
    String closed = "until > %d AND until < 18446744073709551615".formatted(position);
    if (!database.query("SELECT 1 FROM _ranks WHERE %s LIMIT 1".formatted(closed)).isEmpty()) {
      database.execute(
          """
          ALTER TABLE _ranks DELETE WHERE NOT opened AND %1$s,
              UPDATE until = 18446744073709551615 WHERE %1$s SETTINGS mutations_sync = 2
          """
              .formatted(closed));
    }
  }

  void write(List<Rows> tables, Commit commit, Contents last) {
    tables.forEach(database::insert);
    derive(commit);
    database.insert(commit.toRow(last.getHeader(), last.getAddresses()));
  }

  void derive(Commit commit) {
    if (stake != null) {
      stake.deriveFor(commit);
    }
  }
}
