package io.chaintally.sink;

import com.google.common.collect.Iterables;
import io.chaintally.avro.FrameHeader;
import io.chaintally.avro.FrameKind;
import io.chaintally.avro.StoreSeed;
import io.chaintally.schemas.Failure;
import io.chaintally.schemas.Topics;
import java.io.InputStream;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Changes a network's stored history. It takes the lease, and so stops any sink. */
public final class StoreEditor {
  private final Database database;
  private final boolean withStake;

  public StoreEditor(Lease lease) throws InterruptedException {
    database = lease.take();
    withStake = StakeDerivation.isIn(database);
  }

  /**
   * Records a new epoch that keeps these rows of the stored history. Views are empty from here on.
   */
  public Epoch begin(Cut cut) {
    return begin(cut, 0, Epoch.Step.CUTTING);
  }

  /** Empties the tables for a backup's rows. */
  public Epoch beginLoading(Cut cut, int backupEpoch) {
    Epoch epoch = begin(cut, backupEpoch, Epoch.Step.LOADING);
    empty();
    return epoch;
  }

  /** Inserts what {@link Store#export} wrote. */
  public void load(Epoch epoch, String table, InputStream rows) {
    if (!epoch.cut().kept(withStake).containsKey(table)) {
      throw new Failure(
          "The backup holds a table that is not Chaintally's", "Restore another backup");
    }
    database.load(table, rows);
  }

  public Epoch loaded(Epoch epoch) {
    return epoch.record(database, Epoch.Step.CUTTING);
  }

  /** Leaves the tables as they were at the cut. Can be repeated. */
  public void cut(Epoch epoch) {
    Cut cut = epoch.cut();
    if (cut.height() < 0) {
      empty();
      database.truncate("_network");
      return;
    }
    database.truncate("_commits");
    cut.kept(withStake).forEach((table, kept) -> database.deleteAny(table, "NOT (" + kept + ")"));
    database.deleteAny(NftTables.METADATA, "sequence > " + cut.position());
    if (withStake) {
      database.deleteAny("_stake_by_address", "round > " + cut.lastRound());
      StakeDerivation.lowerMarks(database, cut.lastRound());
    }
    new StateRebuild(database).run(cut.position());
  }

  /** Hands out the topology's state at the cut, in parts. */
  public void readSeeds(Epoch epoch, Consumer<StoreSeed> to) {
    new Seeds(database, epoch.cut(), to).read();
  }

  /** Makes the cut readable. The sink then starts at the beginning of the fresh topics. */
  public void open(Epoch epoch, Topics topics, @Nullable StakeSettings stake) {
    Cut cut = epoch.cut();
    Commit commit =
        new Commit(
            epoch.number(), epoch.sequence(), cut.height(), 0, FrameReader.beginning(topics));
    if (stake != null) {
      new StakeDerivation(database, stake).deriveFor(commit);
    }
    String addresses =
        "SELECT addresses FROM _blocks_at(position = %d) WHERE height = %d"
            .formatted(cut.position(), cut.height());
    database.insert(commit.toRow(opening(epoch), database.query(addresses).get(0).getLong(1)));
  }

  /** The header that the epoch's first frame follows. */
  public FrameHeader opening(Epoch epoch) {
    Cut cut = epoch.cut();
    String hash =
        "SELECT hash FROM _blocks_at(position = %d) WHERE height = %d"
            .formatted(cut.position(), cut.height());
    return new FrameHeader(
        epoch.number(),
        epoch.sequence(),
        FrameKind.SEED,
        cut.chain(),
        cut.startHeight(),
        cut.height(),
        database.query(hash).get(0).getString(1),
        cut.height(),
        cut.height(),
        true);
  }

  public void finish(Epoch epoch) {
    epoch.record(database, Epoch.Step.DONE);
  }

  /** Works out current state and the stake tables again from history. The epoch stays. */
  public void rebuild(@Nullable StakeSettings stake) {
    Commit last = Commit.newest(database, "true");
    if (last != null) {
      new StateRebuild(database).run(last.sequence());
      if (stake != null) {
        new StakeDerivation(database, stake).rebuild(last);
      }
    }
  }

  private Epoch begin(Cut cut, int backupEpoch, Epoch.Step step) {
    Commit last = Commit.newest(database, "true");
    long sequence = Math.max(cut.position(), last == null ? 0 : last.sequence()) + 1;
    int number = Epoch.numberAfter(Math.max(backupEpoch, Epoch.newest(database).number()));
    Epoch epoch = new Epoch(number, step, sequence, cut).record(database, step);
    database.truncate("_commits");
    return epoch;
  }

  private void empty() {
    database.truncate("_commits");
    Iterables.concat(Cut.NOTHING.kept(withStake).keySet(), StateRows.TABLES)
        .forEach(database::truncate);
    NftTables.TABLES.forEach(database::truncate);
    if (withStake) {
      database.truncate("_stake_by_address");
    }
  }
}
