package io.chaintally.ingest.algorand;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chaintally.ingest.NodeException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePackException;
import org.msgpack.core.MessagePacker;
import org.msgpack.core.MessageUnpacker;

/**
 * One msgpack value, still as the node's bytes: hashes need those, and what is not asked for is
 * never decoded. Nil reads as zero or empty, since the node writes either.
 */
final class Packed {
  static final Packed NIL = new Packed(new byte[] {MessagePack.Code.NIL});

  private interface Reader<T> {
    T read(MessageUnpacker in) throws IOException;
  }

  private final byte[] source;
  private final int offset;
  private final int length;

  Packed(byte[] source) {
    this(source, 0, source.length);
  }

  private Packed(byte[] source, int offset, int length) {
    this.source = source;
    this.offset = offset;
    this.length = length;
  }

  boolean isNil() {
    return length > 0 && source[offset] == MessagePack.Code.NIL;
  }

  boolean isTrue() {
    return !isNil() && read(MessageUnpacker::unpackBoolean);
  }

  /** All 64 bits, so the upper half of the range comes as negative numbers. */
  long unsigned() {
    return isNil() ? 0 : read(in -> in.unpackBigInteger().longValue());
  }

  ByteBuffer quantity() {
    return Quantities.bytes(unsigned());
  }

  /** A binary or a string: the node puts raw bytes in both. */
  byte[] bytes() {
    if (isNil()) {
      return new byte[0];
    }
    return read(
        in -> {
          int size = in.unpackBinaryHeader();
          return in.readPayload(Math.min(size, length));
        });
  }

  ByteBuffer buffer() {
    return ByteBuffer.wrap(bytes());
  }

  /** A public key. The node leaves out the one that is all zeros. */
  ByteBuffer address() {
    return ByteBuffer.wrap(Arrays.copyOf(bytes(), 32));
  }

  String text() {
    return new String(bytes(), UTF_8);
  }

  List<Packed> items() {
    if (isNil()) {
      return List.of();
    }
    return read(
        in -> {
          List<Packed> items = new ArrayList<>();
          for (int left = in.unpackArrayHeader(); left > 0; left--) {
            items.add(next(in));
          }
          return items;
        });
  }

  /** A map whose keys are not names. */
  List<Map.Entry<Packed, Packed>> entries() {
    if (isNil()) {
      return List.of();
    }
    return read(
        in -> {
          List<Map.Entry<Packed, Packed>> entries = new ArrayList<>();
          for (int left = in.unpackMapHeader(); left > 0; left--) {
            entries.add(Map.entry(next(in), next(in)));
          }
          return entries;
        });
  }

  Fields fields() {
    Map<String, Packed> fields = new HashMap<>();
    if (isNil()) {
      return new Fields(fields);
    }
    return read(
        in -> {
          for (int left = in.unpackMapHeader(); left > 0; left--) {
            fields.put(in.unpackString(), next(in));
          }
          return new Fields(fields);
        });
  }

  byte[] encoded() {
    return Arrays.copyOfRange(source, offset, offset + length);
  }

  void writeTo(MessagePacker out) throws IOException {
    out.writePayload(source, offset, length);
  }

  private Packed next(MessageUnpacker in) throws IOException {
    int start = (int) in.getTotalReadBytes();
    in.skipValue();
    return new Packed(source, offset + start, (int) in.getTotalReadBytes() - start);
  }

  private <T> T read(Reader<T> reader) {
    try {
      return reader.read(MessagePack.newDefaultUnpacker(source, offset, length));
    } catch (IOException | MessagePackException e) {
      throw new NodeException("the node sent an answer that is cut off or is not its msgpack", e);
    }
  }
}
