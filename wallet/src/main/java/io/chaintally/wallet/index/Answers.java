package io.chaintally.wallet.index;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.wallet.ledger.Asset;
import io.chaintally.wallet.ledger.Move;
import java.math.BigInteger;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Reads the objects in the API's answers. */
final class Answers {
  private Answers() {}

  static @Nullable String text(JsonNode row, String field) {
    return row.hasNonNull(field) ? row.get(field).asText() : null;
  }

  static @Nullable BigInteger amount(JsonNode row, String field) {
    return row.hasNonNull(field) ? new BigInteger(row.get(field).asText()) : null;
  }

  static long height(JsonNode row) {
    return row.required("height").asLong();
  }

  static long time(JsonNode row) {
    return Instant.parse(row.required("time").asText()).getEpochSecond();
  }

  static Asset asset(JsonNode row, String idField) {
    return new Asset(
        row.required(idField).asText(),
        text(row, "symbol"),
        row.hasNonNull("decimals") ? row.get("decimals").asInt() : null);
  }

  static Move move(JsonNode transfer, @Nullable String feeCollector) {
    return new Move(
        text(transfer, "from"),
        text(transfer, "to"),
        asset(transfer, "token"),
        requireNonNull(amount(transfer, "amount")),
        transfer.hasNonNull("output") && !transfer.has("input")
            ? transfer.get("output").asInt()
            : null,
        feeCollector != null && feeCollector.equals(text(transfer, "to")));
  }
}
