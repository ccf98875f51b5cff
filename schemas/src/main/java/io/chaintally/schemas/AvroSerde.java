package io.chaintally.schemas;

import com.google.common.base.Suppliers;
import io.chaintally.avro.Frame;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.util.ClassSecurityValidator;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;

/** Avro in Confluent's wire format: a zero byte, a big-endian schema id, then the record. */
public final class AvroSerde<T extends SpecificRecord> implements Serde<T> {
  private static final int FRAMING_BYTES = 5;
  private static final SpecificData MODEL = new SpecificData();
  private static final ThreadLocal<Output> OUTPUT = ThreadLocal.withInitial(Output::new);

  static {
    MODEL.setCustomCoders(true);
    ClassSecurityValidator.setGlobal(
        ClassSecurityValidator.composite(
            ClassSecurityValidator.getGlobal(),
            type -> type.getPackageName().equals(Frame.class.getPackageName())));
  }

  private final SchemaRegistry registry;
  private final Schema schema;
  private final Supplier<byte[]> framing;
  private final SpecificDatumWriter<T> writer;
  private final Map<Integer, DatumReader<T>> readers = new ConcurrentHashMap<>();

  public AvroSerde(SchemaRegistry registry, String subject, Class<T> type) {
    this.registry = registry;
    schema = schemaOf(type);
    framing =
        Suppliers.memoize(
            () ->
                ByteBuffer.allocate(FRAMING_BYTES)
                    .putInt(1, registry.register(subject, schema))
                    .array());
    writer = new SpecificDatumWriter<>(schema, MODEL);
  }

  static Schema schemaOf(Class<? extends SpecificRecord> type) {
    return MODEL.getSchema(type);
  }

  public byte[] encode(T value) {
    Output output = OUTPUT.get();
    try {
      output.bytes.reset();
      output.bytes.write(framing.get());
      writer.write(value, output.encoder);
      output.encoder.flush();
      return output.bytes.toByteArray();
    } catch (IOException | RuntimeException e) {
      // The encoder may hold half a record.
      OUTPUT.remove();
      throw new SerializationException("Cannot write a " + schema.getName(), e);
    }
  }

  public T decode(byte[] bytes) {
    if (bytes.length < FRAMING_BYTES || bytes[0] != 0) {
      throw new SerializationException("A " + schema.getName() + " lacks Confluent's framing");
    }
    DatumReader<T> reader =
        readers.computeIfAbsent(
            ByteBuffer.wrap(bytes).getInt(1),
            id -> new SpecificDatumReader<>(registry.schema(id), schema, MODEL));
    try {
      return reader.read(
          null,
          DecoderFactory.get()
              .binaryDecoder(bytes, FRAMING_BYTES, bytes.length - FRAMING_BYTES, null));
    } catch (IOException e) {
      throw new SerializationException("Cannot read a " + schema.getName(), e);
    }
  }

  @Override
  public Serializer<T> serializer() {
    return (topic, value) -> encode(value);
  }

  @Override
  public Deserializer<T> deserializer() {
    return (topic, bytes) -> decode(bytes);
  }

  private static final class Output {
    final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    final BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(bytes, null);
  }
}
