package io.chaintally.topology;

import io.chaintally.avro.FrameHeader;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** Where a processor sends what one input record gives. */
final class Output {
  private final ProcessorContext<String, SpecificRecord> context;
  private long timestamp;

  Output(ProcessorContext<String, SpecificRecord> context) {
    this.context = context;
  }

  void begin(Record<?, ?> input, FrameHeader header) {
    timestamp = input.timestamp();
    if (header.getCaughtUp()) {
      // At the head, waiting for the commit interval would be most of the delay.
      context.commit();
    }
  }

  void send(String key, SpecificRecord value) {
    context.forward(new Record<>(key, value, timestamp));
  }

  long inputOffset() {
    return context.recordMetadata().orElseThrow().offset();
  }
}
