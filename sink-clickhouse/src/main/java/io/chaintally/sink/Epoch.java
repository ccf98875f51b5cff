package io.chaintally.sink;

import com.clickhouse.client.api.query.GenericRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * A fresh start of the topics from a cut. It is recorded first, so that a crash can be made good.
 *
 * @param sequence of the commit that opens it
 */
public record Epoch(int number, Step step, long sequence, Cut cut) {
  static final Epoch FIRST = new Epoch(1, Step.DONE, 0, Cut.NOTHING);
  private static final Instant CLOCK_START = Instant.parse("2026-01-01T00:00:00Z");

  /** In the order in which they are stored. */
  public enum Step {
    LOADING,
    CUTTING,
    DONE
  }

  static Epoch newest(Database database) {
    List<GenericRecord> rows =
        database.query(
            "SELECT epoch, step, sequence, chain, start_height, height, position FROM _epochs ORDER BY epoch DESC, step DESC LIMIT 1");
    if (rows.isEmpty()) {
      return FIRST;
    }
    GenericRecord row = rows.get(0);
    return new Epoch(
        row.getInteger(1),
        Step.values()[row.getInteger(2)],
        row.getLong(3),
        new Cut(row.getString(4), row.getLong(5), row.getLong(6), row.getLong(7)));
  }

  /** From the clock, since a restored backup cannot know the epochs that followed it. */
  static int numberAfter(int earlier) {
    return (int) Math.max(earlier + 1L, Duration.between(CLOCK_START, Instant.now()).toSeconds());
  }

  @SuppressWarnings("EnumOrdinal") // The order is the stored format.
  Epoch record(Database database, Step reached) {
    Rows row = new Rows("_epochs", "epoch, step, sequence, chain, start_height, height, position");
    row.int32(number).int8(reached.ordinal()).int64(sequence).string(cut.chain());
    database.insert(row.int64(cut.startHeight()).int64(cut.height()).int64(cut.position()));
    return new Epoch(number, reached, sequence, cut);
  }
}
