package io.chaintally.points.sql;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.clickhouse.client.api.query.QueryResponse;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A result in ClickHouse's RowBinary format, read value by value in the columns' order. */
public final class RowReader implements AutoCloseable {
  private static final int UINT256_BYTES = 32;

  private final QueryResponse response;
  private final InputStream in;
  private final byte[] bigEndian = new byte[UINT256_BYTES];
  private ByteBuffer buffer = ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN).limit(0);

  RowReader(QueryResponse response) {
    this.response = response;
    in = response.getInputStream();
  }

  public boolean hasRow() {
    return fill(1);
  }

  public boolean flag() {
    return need(1).get() != 0;
  }

  public long int64() {
    return need(Long.BYTES).getLong();
  }

  public BigInteger uint256() {
    need(UINT256_BYTES);
    for (int i = UINT256_BYTES - 1; i >= 0; i--) {
      bigEndian[i] = buffer.get();
    }
    return new BigInteger(1, bigEndian);
  }

  public @Nullable BigInteger nullableUint256() {
    return flag() ? null : uint256();
  }

  public byte[] bytes() {
    int length = 0;
    for (int shift = 0, part = 0x80; (part & 0x80) != 0; shift += 7) {
      part = need(1).get();
      length |= (part & 0x7f) << shift;
    }
    byte[] bytes = new byte[length];
    need(length).get(bytes);
    return bytes;
  }

  public String text() {
    return new String(bytes(), UTF_8);
  }

  /** A decimal that is stored as text. */
  public BigDecimal decimal() {
    return new BigDecimal(text());
  }

  public BigDecimal packed() {
    return PackedDecimal.unpack(bytes());
  }

  @Override
  public void close() {
    try {
      response.close();
    } catch (Exception e) {
      Throwables.throwIfUnchecked(e);
      throw new IllegalStateException(e);
    }
  }

  private ByteBuffer need(int bytes) {
    checkState(fill(bytes), "ClickHouse's answer was cut off");
    return buffer;
  }

  private boolean fill(int bytes) {
    if (buffer.remaining() >= bytes) {
      return true;
    }
    checkState(!Thread.currentThread().isInterrupted(), "The process is stopping");
    buffer =
        bytes > buffer.capacity()
            ? ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN).put(buffer)
            : buffer.compact();
    try {
      int read = in.readNBytes(buffer.array(), buffer.position(), buffer.remaining());
      buffer.position(buffer.position() + read).flip();
    } catch (IOException e) {
      throw new UncheckedIOException("ClickHouse's answer was cut off", e);
    }
    return buffer.remaining() >= bytes;
  }
}
