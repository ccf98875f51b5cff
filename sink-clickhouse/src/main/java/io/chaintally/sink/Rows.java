package io.chaintally.sink;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.schemas.Amounts;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows for one table, in ClickHouse's RowBinary format. Values go in column order. */
final class Rows {
  private static final int UINT256_BYTES = 32;

  private final String table;
  private final List<String> columns;
  private ByteBuffer buffer = ByteBuffer.allocate(4096).order(ByteOrder.LITTLE_ENDIAN);

  Rows(String table, String columns) {
    this.table = table;
    this.columns = Splitter.on(',').trimResults().splitToList(columns);
  }

  String table() {
    return table;
  }

  List<String> columns() {
    return columns;
  }

  int size() {
    return buffer.position();
  }

  /** Keeps the buffer: growing a new one for each batch would keep the collector busy. */
  void clear() {
    buffer.clear();
  }

  void writeTo(OutputStream out) throws IOException {
    out.write(buffer.array(), 0, size());
  }

  @CanIgnoreReturnValue
  Rows int8(int value) {
    room(1).put((byte) value);
    return this;
  }

  @CanIgnoreReturnValue
  Rows bool(boolean value) {
    return int8(value ? 1 : 0);
  }

  @CanIgnoreReturnValue
  Rows int32(int value) {
    room(Integer.BYTES).putInt(value);
    return this;
  }

  @CanIgnoreReturnValue
  Rows int64(long value) {
    room(Long.BYTES).putLong(value);
    return this;
  }

  /** The length of an array or a string. */
  @CanIgnoreReturnValue
  Rows length(int length) {
    int rest = length;
    for (; rest >= 0x80; rest >>>= 7) {
      int8(rest | 0x80);
    }
    return int8(rest);
  }

  @CanIgnoreReturnValue
  Rows bytes(ByteBuffer value) {
    length(value.remaining()).room(value.remaining()).put(value.duplicate());
    return this;
  }

  @CanIgnoreReturnValue
  Rows string(String value) {
    byte[] bytes = value.getBytes(UTF_8);
    length(bytes.length).room(bytes.length).put(bytes);
    return this;
  }

  @CanIgnoreReturnValue
  Rows uint256(BigInteger value) {
    checkState(Amounts.inRange(value), "%s does not fit a UInt256", value);
    return uint256(ByteBuffer.wrap(value.toByteArray()));
  }

  @CanIgnoreReturnValue
  Rows nullableBool(@Nullable Boolean value) {
    return value == null ? absent() : present().bool(value);
  }

  @CanIgnoreReturnValue
  Rows nullableInt32(@Nullable Integer value) {
    return value == null ? absent() : present().int32(value);
  }

  @CanIgnoreReturnValue
  Rows nullableInt64(@Nullable Long value) {
    return value == null ? absent() : present().int64(value);
  }

  @CanIgnoreReturnValue
  Rows nullableString(@Nullable String value) {
    return value == null ? absent() : present().string(value);
  }

  @CanIgnoreReturnValue
  Rows nullableUint256(@Nullable ByteBuffer bigEndian) {
    return bigEndian == null ? absent() : present().uint256(bigEndian);
  }

  /** A decimal amount as a Nullable(UInt256), which is null too if the amount does not fit. */
  @CanIgnoreReturnValue
  Rows amount(@Nullable String decimal) {
    BigInteger value = decimal == null ? null : new BigInteger(decimal);
    return value == null || !Amounts.inRange(value) ? absent() : present().uint256(value);
  }

  @CanIgnoreReturnValue
  Rows nullableBytes(@Nullable ByteBuffer value) {
    return value == null ? absent() : present().bytes(value);
  }

  private Rows uint256(ByteBuffer bigEndian) {
    int start = room(UINT256_BYTES).position();
    byte[] target = buffer.array();
    Arrays.fill(target, start, start + UINT256_BYTES, (byte) 0);
    // A 33rd byte can only be a sign.
    int length = Math.min(bigEndian.remaining(), UINT256_BYTES);
    for (int i = 0; i < length; i++) {
      target[start + i] = bigEndian.get(bigEndian.limit() - 1 - i);
    }
    buffer.position(start + UINT256_BYTES);
    return this;
  }

  private Rows absent() {
    return int8(1);
  }

  private Rows present() {
    return int8(0);
  }

  private ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes) {
      buffer =
          ByteBuffer.allocate(buffer.capacity() * 3 / 2 + bytes)
              .order(ByteOrder.LITTLE_ENDIAN)
              .put(buffer.flip());
    }
    return buffer;
  }
}
