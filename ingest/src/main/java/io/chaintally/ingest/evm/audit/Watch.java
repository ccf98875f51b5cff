package io.chaintally.ingest.evm.audit;

import io.chaintally.avro.Doubt;
import io.chaintally.chains.evm.EvmAsset;
import io.chaintally.ingest.Listing;
import java.math.BigInteger;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Where the audit of one token stands. Times are on the auditor's own clock. */
final class Watch {
  /**
   * A reading of all holders, in steps.
   *
   * @param after the last address that is done
   * @param verdict to raise at the end, if no listed holder has explained it by then
   */
  record Sweep(boolean onlyUnknown, String after, @Nullable Doubt verdict) {}

  /** A token that has moved waits this much less than one that has not. */
  private static final int HASTE_OF_MOVED = 4;

  private static final Duration FIRST_INTERVAL = Duration.ofSeconds(1);

  Listing.Token token;
  boolean moved;
  @Nullable Sweep sweep;

  /** By how much totalSupply exceeded the balances when all holders were last read for that. */
  BigInteger sweptGap = BigInteger.ZERO;

  /** The block after which it needs no further check. */
  @Nullable String checkedHash;

  private long readHeight = -1;
  private Duration readAt = Duration.ZERO;
  private Duration interval = Duration.ZERO;

  Watch(Listing.Token token) {
    this.token = token;
  }

  static EvmAsset assetOf(Listing.Token token) {
    return EvmAsset.listedAs(token.id(), token.standard());
  }

  boolean isUnchecked() {
    return interval.isZero();
  }

  /** Whether forgetting it would leave a move unaudited. */
  boolean isOwed() {
    return moved || isUnchecked() || sweep != null;
  }

  boolean isSettledAt(String hash) {
    return sweep == null && hash.equals(checkedHash);
  }

  Duration readAt() {
    return readAt;
  }

  Duration dueAt() {
    return readAt.plus(moved ? interval.dividedBy(HASTE_OF_MOVED) : interval);
  }

  void update(Listing.Token now) {
    if (now.coverage() != token.coverage()) {
      checkSoon();
    }
    token = now;
  }

  /**
   * @param hash null if the index had not reached the block that was read
   */
  void checked(@Nullable String hash, Duration longest) {
    checkedHash = hash;
    moved = false;
    Duration grown = interval.isZero() ? FIRST_INTERVAL : interval.multipliedBy(2);
    interval = grown.compareTo(longest) < 0 ? grown : longest;
  }

  void read(long height, Duration now) {
    readHeight = height;
    readAt = now;
  }

  void forgetFrom(long height) {
    if (readHeight >= height) {
      readHeight = -1;
      sweep = null;
      sweptGap = BigInteger.ZERO;
      checkSoon();
    }
  }

  private void checkSoon() {
    checkedHash = null;
    interval = Duration.ZERO;
    moved = true;
  }
}
