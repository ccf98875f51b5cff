package io.chaintally.points.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.clickhouse.client.api.insert.InsertSettings;
import com.clickhouse.data.ClickHouseFormat;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Inserts rows in ClickHouse's RowBinary format, with values in the table's column order. */
public final class RowWriter {
  private static final int INSERT_BYTES = 24 << 20;

  private final Sql sql;
  private final String table;
  private ByteBuffer buffer = ByteBuffer.allocate(0);

  RowWriter(Sql sql, String table) {
    this.sql = sql;
    this.table = table;
  }

  @CanIgnoreReturnValue
  public RowWriter int64(long value) {
    room(Long.BYTES).putLong(value);
    return this;
  }

  @CanIgnoreReturnValue
  public RowWriter bytes(byte[] value) {
    int length = value.length;
    for (; length >= 0x80; length >>>= 7) {
      room(1).put((byte) (length | 0x80));
    }
    room(1 + value.length).put((byte) length).put(value);
    return this;
  }

  @CanIgnoreReturnValue
  public RowWriter text(String value) {
    return bytes(value.getBytes(UTF_8));
  }

  /** As text. */
  @CanIgnoreReturnValue
  public RowWriter decimal(BigDecimal value) {
    return text(value.signum() == 0 ? "0" : value.toPlainString());
  }

  /** As {@link PackedDecimal}. */
  @CanIgnoreReturnValue
  public RowWriter packed(BigDecimal value) {
    return bytes(PackedDecimal.pack(value));
  }

  public void endRow() {
    if (buffer.position() >= INSERT_BYTES) {
      flush();
    }
  }

  /** The rows can be read once it returns. */
  public void flush() {
    if (buffer.position() == 0) {
      return;
    }
    InsertSettings settings =
        new InsertSettings()
            .setDatabase(sql.database())
            .serverSetting("async_insert", "0")
            .serverSetting("deduplicate_insert", "disable");
    sql.client()
        .insert(
            table,
            List.of(),
            out -> out.write(buffer.array(), 0, buffer.position()),
            ClickHouseFormat.RowBinary,
            settings)
        .join()
        .close();
    buffer.clear();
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
