package io.chaintally.simnode.cosmos;

import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A block, and what running it gave. */
public record Block(
    long height,
    String hash,
    String parentHash,
    Instant time,
    List<Event> beginEvents,
    List<Tx> transactions,
    List<Event> endEvents) {

  /** Its attributes are keys and values in turn. */
  public record Event(String type, List<String> attributes) {
    Event(String type, String... attributes) {
      this(type, List.of(attributes));
    }
  }

  /** What the ledger moved. A mint has no sender, and a burn no receiver. */
  public record Move(String token, @Nullable String from, @Nullable String to, BigInteger amount) {}

  /** A transaction. Its code is 0 if it succeeded. */
  public record Tx(
      String hash,
      String base64,
      String sender,
      String type,
      int code,
      String log,
      List<Event> events,
      List<Move> moves) {}
}
