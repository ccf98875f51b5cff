package io.chaintally.simnode.cosmos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;

/** A protobuf message, written field by field. */
final class Wire {
  private interface Write {
    void to(CodedOutputStream out) throws IOException;
  }

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  /** A request's fields by number: a Long for a varint, and else a byte array. */
  static Map<Integer, Object> read(byte[] message) {
    Map<Integer, Object> fields = new HashMap<>();
    CodedInputStream in = CodedInputStream.newInstance(message);
    try {
      for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
        boolean isNumber = WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_VARINT;
        fields.put(
            WireFormat.getTagFieldNumber(tag), isNumber ? in.readUInt64() : in.readByteArray());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return fields;
  }

  @CanIgnoreReturnValue
  Wire put(int field, long number) {
    return write(out -> out.writeUInt64(field, number));
  }

  @CanIgnoreReturnValue
  Wire put(int field, String text) {
    return text.isEmpty() ? this : put(field, text.getBytes(UTF_8));
  }

  @CanIgnoreReturnValue
  Wire put(int field, Wire message) {
    return put(field, message.bytes());
  }

  @CanIgnoreReturnValue
  Wire put(int field, byte[] value) {
    return write(out -> out.writeByteArray(field, value));
  }

  byte[] bytes() {
    return bytes.toByteArray();
  }

  @CanIgnoreReturnValue
  private Wire write(Write field) {
    try {
      CodedOutputStream out = CodedOutputStream.newInstance(bytes, 32);
      field.to(out);
      out.flush();
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
