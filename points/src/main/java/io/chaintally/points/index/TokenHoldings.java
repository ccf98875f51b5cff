package io.chaintally.points.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.chaintally.points.programme.Span;
import io.chaintally.points.programme.TokenRef;
import io.chaintally.points.sql.RowReader;
import io.chaintally.schemas.Failure;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The balances of a token whose every holder is known. */
public final class TokenHoldings implements Holdings {
  private final Index index;
  private final IndexedToken token;

  /** Fails unless the index has them right for the whole span. */
  public TokenHoldings(Index index, TokenRef ref, Span span) {
    this.index = index;
    index.cut(span.to());
    token = IndexedToken.find(index, ref);
    token.requireCompleteFrom(span.from());
  }

  @Override
  public Moves read(Span span, boolean withEarlier, @Nullable Set<String> only) {
    Index.Stretch blocks = index.stretch(span);
    // Without FINAL: a balance that stands twice changes nothing.
    String query =
        """
        SELECT address, height, time, correction, balance FROM _changes
        WHERE token = {token:String} AND height >= %d AND height < %d AND %s AND %s
        ORDER BY token, address, height, sequence
        """
            .formatted(
                withEarlier ? 0 : blocks.first(),
                blocks.end(),
                only == null ? "true" : "address IN splitByChar(' ', {only:String})",
                Index.CANONICAL);
    return new Changes(
        blocks,
        index.stream(
            query,
            Map.of(
                "token", token.ref().id(), "only", only == null ? "-" : String.join(" ", only))));
  }

  @Override
  public String seal(long time) {
    return token.seal(time);
  }

  private final class Changes implements Moves {
    private final Index.Stretch blocks;
    private final RowReader rows;
    private byte @Nullable [] address;

    Changes(Index.Stretch blocks, RowReader rows) {
      this.blocks = blocks;
      this.rows = rows;
      address = rows.hasRow() ? rows.bytes() : null;
    }

    @Override
    public @Nullable String nextAddress() {
      return address == null ? null : new String(address, UTF_8);
    }

    @Override
    public void play(BigDecimal opening, Follower follower) {
      byte[] own = requireNonNull(address);
      while (Arrays.equals(own, address)) {
        long height = rows.int64();
        long time = blocks.timeOf(height, rows.int64());
        boolean isCorrection = rows.flag();
        BigInteger balance = rows.nullableUint256();
        // An audit tells when it found a difference, not when the difference arose. In a token's
        // first block, corrections are the opening balances that did not fit in its frame.
        if ((isCorrection && height > token.firstHeight()) || balance == null) {
          throw new Failure(
              "The balance of %s in %s is corrected or unknown at block %d"
                  .formatted(nextAddress(), token.ref(), height),
              "List the token's holders under positions");
        }
        follower.holds(time, token.whole(balance));
        address = rows.hasRow() ? rows.bytes() : null;
      }
    }

    @Override
    public void checkSum(BigDecimal sum) {
      BigDecimal supply = token.supplyBefore(blocks.end());
      if (sum.compareTo(supply) != 0) {
        throw new Failure(
            "The balances of %s before block %d add up to %s, and its supply is %s"
                .formatted(token.ref(), blocks.end(), sum.toPlainString(), supply.toPlainString()),
            "Try again, and then with --recompute");
      }
    }

    @Override
    public void close() {
      rows.close();
    }
  }
}
