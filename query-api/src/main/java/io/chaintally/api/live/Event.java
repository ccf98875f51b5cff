package io.chaintally.api.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chaintally.api.Availability;
import io.chaintally.api.Blocks;
import io.chaintally.api.Commit;
import io.chaintally.api.Json;
import io.chaintally.api.Row;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that listeners are told, rendered once for all of them.
 *
 * @param text its lines, but for the id
 */
record Event(Object data, String text) {
  /** The start of a stream that resumes nothing. */
  record Ready(@Nullable Long indexedHeight) {}

  /** Events are missing, and the stream goes on from the present. */
  record Reset(String reason, @Nullable Long indexedHeight) {}

  /**
   * Blocks have left the chain.
   *
   * @param height of the newest block that stays
   * @param removed the newest first
   */
  record Reorg(long height, List<RemovedBlock> removed) {}

  record RemovedBlock(long height, String hash) {}

  /** A retraction takes back the change of a removed block, and has the balance from before it. */
  record BalanceChange(
      long height,
      String time,
      String token,
      String address,
      @Nullable String delta,
      @Nullable String balance,
      boolean correction,
      boolean retraction) {}

  static Event ready(Commit commit) {
    return of("ready", new Ready(commit.indexedHeight()));
  }

  static Event reset(String reason, Commit commit) {
    return of("reset", new Reset(reason, commit.indexedHeight()));
  }

  static Event block(Row row) {
    return of("block", Blocks.BlockInfo.of(row));
  }

  static Event included(Availability.Included block) {
    return of("included", block);
  }

  static Event reorg(List<RemovedBlock> removed) {
    return of("reorg", new Reorg(removed.get(removed.size() - 1).height() - 1, removed));
  }

  static Event change(Row row, boolean retraction) {
    String size = row.amount("delta_size");
    String balance = row.amount("balance");
    BigInteger delta = size == null ? null : new BigInteger(size);
    if (delta != null && (row.number("delta_sign") < 0) != retraction) {
      delta = delta.negate();
    }
    return of(
        "change",
        new BalanceChange(
            row.number("height"),
            row.time("time").toString(),
            row.text("token"),
            row.text("address"),
            delta == null ? null : delta.toString(),
            retraction ? before(row, balance, delta) : balance,
            row.flag("correction"),
            retraction));
  }

  String withId(EventId id) {
    return "id: " + id + "\n" + text;
  }

  private static @Nullable String before(
      Row change, @Nullable String after, @Nullable BigInteger undo) {
    if (after == null) {
      return change.number("replaces") == 0 ? null : change.amount("last_known");
    }
    BigInteger before = undo == null ? null : new BigInteger(after).add(undo);
    return before == null || before.signum() < 0 ? null : before.toString();
  }

  /** JSON escapes line breaks, so no text from the chain can start a field. */
  private static Event of(String name, Object data) {
    return new Event(
        data, "event: " + name + "\ndata: " + new String(Json.bytes(data), UTF_8) + "\n\n");
  }
}
