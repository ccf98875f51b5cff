package io.chaintally.topology;

import com.google.common.collect.Lists;
import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** Lines of undo data by height, stored in pages so that no block outgrows a Kafka record. */
final class Journal {
  private static final int LINES_PER_PAGE = 2_000;
  private static final int ABSENT = -1;

  @SuppressWarnings("ArrayRecordComponent") // Lines are never compared.
  record Line(boolean isNote, String key, byte @Nullable [] value) {}

  private final KeyValueStore<String, byte[]> pages;
  private final List<Line> lines = new ArrayList<>();
  private long droppedThrough = -1;
  private long height;
  private long sequence;
  private int part;
  private int page;

  Journal(KeyValueStore<String, byte[]> pages) {
    this.pages = pages;
  }

  void begin(long height, long sequence, int part) {
    this.height = height;
    this.sequence = sequence;
    this.part = part;
    page = 0;
  }

  void add(Line line) {
    lines.add(line);
    if (lines.size() == LINES_PER_PAGE) {
      flush();
    }
  }

  void flush() {
    if (lines.isEmpty()) {
      return;
    }
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeInt(lines.size());
    for (Line line : lines) {
      out.writeBoolean(line.isNote());
      out.writeUTF(line.key());
      out.writeInt(line.value() == null ? ABSENT : line.value().length);
      if (line.value() != null) {
        out.write(line.value());
      }
    }
    pages.put(
        prefix(height) + prefix(sequence) + prefix((long) part << 32 | page++), out.toByteArray());
    lines.clear();
  }

  /** The height's lines, in the order in which they were added. */
  List<Line> remove(long height) {
    List<Line> removed = new ArrayList<>();
    for (byte[] stored : removePages(height, height)) {
      ByteArrayDataInput in = ByteStreams.newDataInput(stored);
      for (int count = in.readInt(); count > 0; count--) {
        removed.add(new Line(in.readBoolean(), in.readUTF(), readValue(in)));
      }
    }
    return removed;
  }

  void dropThrough(long finalHeight) {
    if (finalHeight > droppedThrough) {
      removePages(droppedThrough + 1, finalHeight);
      droppedThrough = finalHeight;
    }
  }

  private List<byte[]> removePages(long from, long through) {
    List<KeyValue<String, byte[]>> found;
    try (KeyValueIterator<String, byte[]> range = pages.range(prefix(from), prefix(through + 1))) {
      found = Lists.newArrayList(range);
    }
    found.forEach(entry -> pages.delete(entry.key));
    return Lists.transform(found, entry -> entry.value);
  }

  private static byte @Nullable [] readValue(ByteArrayDataInput in) {
    int length = in.readInt();
    if (length == ABSENT) {
      return null;
    }
    byte[] value = new byte[length];
    in.readFully(value);
    return value;
  }

  private static String prefix(long number) {
    return HexFormat.of().toHexDigits(number);
  }
}
