package io.chaintally.ingest.cosmos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Streams;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import io.chaintally.ingest.NodeException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A protobuf message by its field numbers, since no schema is compiled in. */
final class Proto {
  static final Proto EMPTY = new Proto(ArrayListMultimap.create());

  private final ListMultimap<Integer, Object> fields;

  private Proto(ListMultimap<Integer, Object> fields) {
    this.fields = fields;
  }

  /** Throws {@link NodeException} if the bytes are no message. */
  static Proto parse(byte[] bytes) {
    ListMultimap<Integer, Object> fields = ArrayListMultimap.create(4, 1);
    CodedInputStream in = CodedInputStream.newInstance(bytes);
    try {
      for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
        int field = WireFormat.getTagFieldNumber(tag);
        switch (WireFormat.getTagWireType(tag)) {
          case WireFormat.WIRETYPE_LENGTH_DELIMITED -> fields.put(field, in.readByteArray());
          case WireFormat.WIRETYPE_VARINT -> fields.put(field, in.readUInt64());
          default -> in.skipField(tag);
        }
      }
    } catch (IOException e) {
      throw new NodeException("the node sent a value that is not protobuf", e);
    }
    return new Proto(fields);
  }

  /** A message of these fields, numbered from 1. Each is text, bytes or a number. */
  static byte[] of(Object... values) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    CodedOutputStream out = CodedOutputStream.newInstance(bytes, 128);
    try {
      for (int field = 1; field <= values.length; field++) {
        Object value = values[field - 1];
        byte[] raw = value instanceof byte[] given ? given : value.toString().getBytes(UTF_8);
        if (value instanceof Number number) {
          out.writeUInt64(field, number.longValue());
        } else if (raw.length > 0) {
          out.writeByteArray(field, raw);
        }
      }
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** The fields of a message of unknown type as text, and those of the messages directly in it. */
  static Stream<String> textsIn(byte[] message) {
    return partsOf(message)
        .flatMap(part -> Stream.concat(Stream.of(part), partsOf(part)))
        .map(part -> new String(part, UTF_8));
  }

  byte[] bytes(int field) {
    return last(field, byte[].class).orElse(new byte[0]);
  }

  String text(int field) {
    return new String(bytes(field), UTF_8);
  }

  long number(int field) {
    return last(field, Long.class).orElse(0L);
  }

  Proto message(int field) {
    return parse(bytes(field));
  }

  List<Proto> messages(int field) {
    List<Proto> messages = new ArrayList<>();
    Iterables.filter(fields.get(field), byte[].class).forEach(each -> messages.add(parse(each)));
    return messages;
  }

  private <T> Optional<T> last(int field, Class<T> type) {
    return Streams.findLast(fields.get(field).stream().filter(type::isInstance).map(type::cast));
  }

  private static Stream<byte[]> partsOf(byte[] message) {
    try {
      return Streams.stream(Iterables.filter(parse(message).fields.values(), byte[].class));
    } catch (NodeException notAMessage) {
      return Stream.empty();
    }
  }
}
