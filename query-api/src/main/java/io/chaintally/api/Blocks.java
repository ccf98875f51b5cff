package io.chaintally.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

public final class Blocks {
  public record BlockInfo(
      long height,
      String hash,
      @Nullable String parentHash,
      String time,
      @Nullable Long transactions,
      @Nullable String producer,
      @Nullable String gasUsed,
      @Nullable String gasLimit,
      @Nullable String baseFee) {}

  private Blocks() {}

  public static Envelope get(Reading reading, Parameters request) {
    return reading.answer(at(reading, request.number("height", 0, Long.MAX_VALUE, 0)));
  }

  public static BlockInfo at(Reading reading, long height) {
    Row row =
        reading.row(
            "SELECT * FROM _blocks_at(position = {position:UInt64}) WHERE height = {height:UInt64}",
            Map.of("height", height));
    if (row == null) {
      throw reading.covers(height)
          ? Problem.unanswerable(
              "Block %d is not kept: the network is indexed with --scope tokens, which skips final blocks without token logs. Balances at that height can be asked for."
                  .formatted(height))
          : Problem.notFound(reading.notIndexed(height));
    }
    return new BlockInfo(
        height,
        row.text("hash"),
        row.textOrNull("parent_hash"),
        row.time("time").toString(),
        row.numberOrNull("transactions"),
        row.textOrNull("producer"),
        row.amount("gas_used"),
        row.amount("gas_limit"),
        row.amount("base_fee"));
  }
}
