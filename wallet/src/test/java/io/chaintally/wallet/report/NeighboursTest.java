package io.chaintally.wallet.report;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.chaintally.wallet.book.Note;
import io.chaintally.wallet.book.Notes;
import io.chaintally.wallet.book.Ownership;
import io.chaintally.wallet.ledger.Asset;
import io.chaintally.wallet.ledger.Move;
import io.chaintally.wallet.ledger.Transaction;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NeighboursTest {
  private static final Asset COIN = new Asset("native", "BTC", 8);

  /** An address is its first letter: mine, foreign or unmarked. */
  @ParameterizedTest
  @CsvSource({
    "m101, u100, -100",
    "m101, f100, 0",
    "m101, f60 u40, -40",
    "m101, m70 u30, -30",
    "u150, m100 u49, 100",
    "f150, m100 u49, 0",
    "f60 u41, m100, 41",
    "m10 f5, m9 u5, -1",
    "'', m50, 0"
  })
  void onlyMoneyThatMetAnUnmarkedAddressCounts(String inputs, String outputs, long expected) {
    List<Move> moves = new ArrayList<>();
    Splitter words = Splitter.on(' ').omitEmptyStrings();
    words
        .split(inputs)
        .forEach(one -> moves.add(input(one + "in", Long.parseLong(one.substring(1)))));
    words.split(outputs).forEach(one -> moves.add(output(one, Long.parseLong(one.substring(1)))));

    assertThat(neighbours(moves).amount()).isEqualTo(expected);
  }

  @Property(seed = "9", tries = 300)
  void itNeverExceedsTheNetEffectAndEndsOnceAllAreMarked(
      @ForAll @Size(min = 1, max = 8) List<@IntRange(min = -3000, max = 3000) Integer> parts) {
    List<Move> moves = new ArrayList<>(List.of(input("m", 500)));
    long own = -500;
    for (int part : parts) {
      String address = "mfu".charAt(Math.abs(part) % 3) + "" + moves.size();
      moves.add(part < 0 ? input(address, -part) : output(address, part));
      own += address.startsWith("m") ? part : 0;
    }

    Neighbours found = neighbours(moves);

    assertThat(found.amount().longValue()).isBetween(Math.min(own, 0), Math.max(own, 0));
    assertThat(found.addresses()).allMatch(address -> address.startsWith("u"));
    assertThat(neighbours(moves, found.addresses().toArray(String[]::new)).amount()).isZero();
  }

  private static Neighbours neighbours(List<Move> moves, String... alsoForeign) {
    Transaction whole = new Transaction("hash", 1L, 1L, moves, null, false, 0);
    Notes notes = new Notes(List.of());
    for (Move move : moves) {
      String address = requireNonNullElse(move.from(), move.to());
      if (!address.startsWith("u") || List.of(alsoForeign).contains(address)) {
        notes.add(
            Note.typed(
                Note.Kind.OWNERSHIP,
                address,
                address.startsWith("m") ? Ownership.OWNED : Ownership.FOREIGN));
      }
    }
    Entry entry =
        Entry.of(notes.owned().stream().flatMap(one -> whole.postings(one).stream())).get(0);
    return Neighbours.of(entry, whole, notes);
  }

  private static Move input(String address, long amount) {
    return new Move(address, null, COIN, BigInteger.valueOf(amount), null);
  }

  private static Move output(String address, long amount) {
    return new Move(null, address, COIN, BigInteger.valueOf(amount), 0);
  }
}
