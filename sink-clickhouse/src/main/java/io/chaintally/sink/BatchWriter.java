package io.chaintally.sink;

import io.chaintally.avro.Contents;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes batches so that each counts exactly once. After an error, only a new one may go on. */
record BatchWriter(Database database, @Nullable StakeDerivation stake) {
  /**
   * Removes what an unfinished batch left, and returns the last commit.
   *
   * <p>Only the versions that it opened can do harm, since the next batch may end elsewhere and net
   * them away. Its facts will be replaced, and the versions that it closed do end where it said.
   */
  @Nullable Commit recover() {
    Commit last = Commit.newest(database, "true");
    String uncommitted = "since > " + (last == null ? 0 : last.sequence());
    StateRows.TABLES.forEach(table -> database.deleteAny(table, uncommitted));
    return last;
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
