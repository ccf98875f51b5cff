package io.chaintally.simnode.algorand;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePacker;
import org.msgpack.core.MessageUnpacker;

/** A msgpack map as algod writes it: sorted by name, and in most places without zero values. */
final class Wire {
  private static final MessagePack.PackerConfig SMALL =
      new MessagePack.PackerConfig().withBufferSize(2048);

  /** A value that is msgpack already. */
  record Raw(ByteBuffer bytes) {
    static Raw of(byte[] bytes) {
      return new Raw(ByteBuffer.wrap(bytes));
    }
  }

  private final SortedMap<String, @Nullable Object> fields = new TreeMap<>();

  /** Splits a map into its fields, which stay as they are encoded. */
  static Wire split(Raw map) {
    ByteBuffer bytes = map.bytes();
    int offset = bytes.arrayOffset();
    Wire wire = new Wire();
    try (MessageUnpacker in =
        MessagePack.newDefaultUnpacker(bytes.array(), offset, bytes.limit())) {
      for (int left = in.unpackMapHeader(); left > 0; left--) {
        String name = in.unpackString();
        int start = (int) in.getTotalReadBytes();
        in.skipValue();
        wire.always(name, new Raw(bytes.slice(start, (int) in.getTotalReadBytes() - start)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return wire;
  }

  /** Leaves out null, zero, false and empty lists. */
  @CanIgnoreReturnValue
  Wire put(String name, @Nullable Object value) {
    boolean zero =
        value == null
            || value.equals(false)
            || (value instanceof Number number && number.longValue() == 0)
            || (value instanceof List<?> list && list.isEmpty());
    return zero ? this : always(name, value);
  }

  @CanIgnoreReturnValue
  Wire always(String name, @Nullable Object value) {
    fields.put(name, value);
    return this;
  }

  @CanIgnoreReturnValue
  @Nullable Object remove(String name) {
    return fields.remove(name);
  }

  byte[] bytes() {
    try (MessageBufferPacker out = SMALL.newBufferPacker()) {
      write(this, out);
      return out.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void write(@Nullable Object value, MessagePacker out) throws IOException {
    if (value == null) {
      out.packNil();
    } else if (value instanceof Wire wire) {
      write(wire.fields, out);
    } else if (value instanceof Number number) {
      out.packLong(number.longValue());
    } else if (value instanceof String text) {
      out.packString(text);
    } else if (value instanceof byte[] binary) {
      out.packBinaryHeader(binary.length).writePayload(binary);
    } else if (value instanceof Boolean flag) {
      out.packBoolean(flag);
    } else if (value instanceof Raw raw) {
      out.writePayload(raw.bytes().array(), raw.bytes().arrayOffset(), raw.bytes().limit());
    } else if (value instanceof List<?> items) {
      out.packArrayHeader(items.size());
      for (Object item : items) {
        write(item, out);
      }
    } else {
      Map<?, ?> entries = (Map<?, ?>) value;
      out.packMapHeader(entries.size());
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        write(entry.getKey(), out);
        write(entry.getValue(), out);
      }
    }
  }
}
