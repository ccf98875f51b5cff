package io.chaintally.chains.evm;

import static io.chaintally.chains.evm.EvmFormat.ZERO_ADDRESS;
import static io.chaintally.chains.evm.LogShape.WORD;

import io.chaintally.avro.EvmLog;
import io.chaintally.schemas.Amounts;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The token moves in one transaction's logs, and how many logs were too malformed to read. */
public record TokenMoves(List<TokenMove> moves, int malformed) {
  private static final int ADDRESS_BYTES = 20;

  public static TokenMoves of(List<EvmLog> logs) {
    List<TokenMove> moves = new ArrayList<>();
    int malformed = 0;
    boolean hasWraps = false;
    for (EvmLog log : logs) {
      LogShape shape = LogShape.of(log);
      hasWraps |= shape.isWrap();
      if (shape != LogShape.OTHER && !read(log, shape, moves) && !shape.isWrap()) {
        malformed++;
      }
    }
    return new TokenMoves(hasWraps ? withoutTwinWraps(moves) : moves, malformed);
  }

  private static boolean read(EvmLog log, LogShape shape, List<TokenMove> moves) {
    ByteBuffer topics = log.getTopics();
    ByteBuffer data = log.getData();
    Parties parties =
        switch (shape) {
          case ERC20, ERC721 -> Parties.of(address(topics, 1), address(topics, 2));
          case UNINDEXED -> Parties.of(address(data, 0), address(data, 1));
          case ERC1155_SINGLE, ERC1155_BATCH -> Parties.of(address(topics, 2), address(topics, 3));
          case DEPOSIT -> Parties.of(ZERO_ADDRESS, address(topics, 1));
          case WITHDRAWAL -> Parties.of(address(topics, 1), ZERO_ADDRESS);
          case MALFORMED, OTHER -> null;
        };
    if (parties == null) {
      return false;
    }
    String contract = Hex.of(log.getAddress());
    BiConsumer<BigInteger, @Nullable BigInteger> add =
        (amount, id) ->
            moves.add(new TokenMove(log, shape, contract, parties.from, parties.to, amount, id));
    switch (shape) {
      case ERC721 -> add.accept(BigInteger.ONE, word(topics, 3 * WORD));
      case UNINDEXED -> add.accept(word(data, 2 * WORD), null);
      case ERC1155_SINGLE -> add.accept(word(data, WORD), word(data, 0));
      case ERC1155_BATCH -> {
        return readBatch(data, add);
      }
      default -> add.accept(word(data, 0), null);
    }
    return true;
  }

  private static boolean readBatch(
      ByteBuffer data, BiConsumer<BigInteger, @Nullable BigInteger> add) {
    int ids = arrayStart(data, 0);
    int amounts = arrayStart(data, WORD);
    if (ids < 0 || amounts < 0 || !word(data, ids).equals(word(data, amounts))) {
      return false;
    }
    int length = word(data, ids).intValueExact();
    for (int i = 1; i <= length; i++) {
      add.accept(word(data, amounts + i * WORD), word(data, ids + i * WORD));
    }
    return true;
  }

  /** Where the array's length stands, or -1 unless the whole array lies within the data. */
  private static int arrayStart(ByteBuffer data, int pointer) {
    BigInteger start = word(data, pointer);
    if (start.compareTo(BigInteger.valueOf(data.remaining() - WORD)) > 0) {
      return -1;
    }
    int room = (data.remaining() - start.intValue()) / WORD - 1;
    boolean fits = word(data, start.intValue()).compareTo(BigInteger.valueOf(room)) <= 0;
    return fits ? start.intValue() : -1;
  }

  /** Some wrappers log a mint or burn twice: as a wrap, and as a Transfer with the zero address. */
  private static List<TokenMove> withoutTwinWraps(List<TokenMove> moves) {
    Set<Effect> transfers = new HashSet<>();
    for (TokenMove move : moves) {
      if (move.shape() == LogShape.ERC20) {
        transfers.add(Effect.of(move));
      }
    }
    moves.removeIf(move -> move.shape().isWrap() && transfers.contains(Effect.of(move)));
    return moves;
  }

  /** Null if the word has bits set above the address. */
  private static @Nullable String address(ByteBuffer words, int index) {
    int start = index * WORD;
    return words.getLong(start) == 0 && words.getInt(start + Long.BYTES) == 0
        ? Hex.of(words, start + WORD - ADDRESS_BYTES, ADDRESS_BYTES)
        : null;
  }

  private static BigInteger word(ByteBuffer words, int offset) {
    return Amounts.unsigned(words.slice(offset, WORD));
  }

  private record Parties(String from, String to) {
    static @Nullable Parties of(@Nullable String from, @Nullable String to) {
      return from == null || to == null ? null : new Parties(from, to);
    }
  }

  private record Effect(String contract, String from, String to, BigInteger amount) {
    static Effect of(TokenMove move) {
      return new Effect(move.contract(), move.from(), move.to(), move.amount());
    }
  }
}
