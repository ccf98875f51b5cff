package io.chaintally.points.programme;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Reads an account and an amount from one kind of a contract's logs. */
public interface EventRule {
  /**
   * What a log moves.
   *
   * @param amount in base units
   */
  record Move(String account, BigInteger amount) {}

  /**
   * Null for a log of another kind.
   *
   * @param topics 32 bytes each
   * @throws IllegalArgumentException if the log is of this kind, and cannot be read
   */
  @Nullable Move read(byte[] topics, byte[] data);

  /** Equal for rules that read the same, however they were written. */
  String identity();
}
