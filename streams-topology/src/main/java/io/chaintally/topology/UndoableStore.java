package io.chaintally.topology;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.primitives.Longs;
import io.chaintally.avro.FrameHeader;
import io.chaintally.avro.FrameKind;
import io.chaintally.schemas.LostRecords;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;

/** A state store that can undo the writes of any block that is not final yet, newest first. */
final class UndoableStore {
  private static final String SEQUENCE = "S";

  /** A value with the sequence of the frame that wrote it. */
  static final class Entry {
    private final byte[] stored;

    private Entry(byte[] stored) {
      this.stored = stored;
    }

    long sequence() {
      return Longs.fromByteArray(stored);
    }

    byte[] value() {
      return Arrays.copyOfRange(stored, Long.BYTES, stored.length);
    }
  }

  /** A write that was undone. A key that the block had added has nothing restored. */
  record Undone(String key, @Nullable Entry replaced, @Nullable Entry restored) {}

  record Undo(List<Undone> writes, ListMultimap<String, byte[]> notes) {}

  private final WriteBackStore state;
  private final Journal journal;
  private BiConsumer<String, byte @Nullable []> listener = (key, value) -> {};
  private long sequence;
  private long height;
  private boolean undoable;

  static List<StoreBuilder<?>> builders(String name) {
    return List.of(
        WriteBackStore.builder(name),
        Stores.keyValueStoreBuilder(
            new LocalStore(name + "-journal"), Serdes.String(), Serdes.ByteArray()));
  }

  static UndoableStore open(ProcessorContext<?, ?> context, String name) {
    return new UndoableStore(
        context.getStateStore(name), new Journal(context.getStateStore(name + "-journal")));
  }

  private UndoableStore(WriteBackStore state, Journal journal) {
    this.state = state;
    this.journal = journal;
  }

  /**
   * @param part above 0 if this continues the frame that was begun last
   */
  void begin(FrameHeader header, int part) {
    sequence = header.getSequence();
    height = header.getHeight();
    FrameKind kind = header.getKind();
    undoable =
        (kind == FrameKind.APPLY || kind == FrameKind.AUDIT) && height > header.getFinalHeight();
    byte[] last = state.get(SEQUENCE);
    long expected = (last == null ? 0 : Longs.fromByteArray(last)) + (part == 0 ? 1 : 0);
    boolean opensEpoch = last == null && kind == FrameKind.SEED;
    if (sequence != expected && !opensEpoch) {
      throw new LostRecords(
          "The stream has frame %d where %d should be".formatted(sequence, expected));
    }
    state.put(SEQUENCE, Longs.toByteArray(sequence));
    journal.dropThrough(header.getFinalHeight());
    journal.begin(height, sequence, part);
  }

  void end() {
    journal.flush();
  }

  boolean isUndoable() {
    return undoable;
  }

  @Nullable Entry get(String key) {
    byte[] stored = state.get(key);
    return stored == null ? null : new Entry(stored);
  }

  /**
   * @param previous what {@link #get} gave, which spares a second read
   * @param value null to delete the key
   */
  void put(String key, @Nullable Entry previous, byte @Nullable [] value) {
    if (undoable) {
      journal.add(new Journal.Line(false, key, previous == null ? null : previous.stored));
    }
    write(key, sequence, value);
    listener.accept(key, value);
  }

  /** Like {@link #put}, for a key that is known to have no value. */
  void create(String key, byte[] value) {
    state.takeAsAbsent(key);
    put(key, null, value);
  }

  /** Stores a value as an earlier frame left it. */
  void seed(String key, long writtenBy, byte[] value) {
    write(key, writtenBy, value);
  }

  /** Is told of each {@link #put}. */
  void listen(BiConsumer<String, byte @Nullable []> newListener) {
    listener = newListener;
  }

  /** By the rest of their keys, in order. */
  Map<String, byte[]> withPrefix(String prefix) {
    Map<String, byte[]> values = new LinkedHashMap<>();
    state.scan(
        prefix,
        (key, stored) -> values.put(key.substring(prefix.length()), new Entry(stored).value()));
    return values;
  }

  /** Keeps a value only to hand it back if the block is reverted. */
  void note(String name, byte[] value) {
    if (undoable) {
      journal.add(new Journal.Line(true, name, value));
    }
  }

  Undo revert() {
    List<Journal.Line> lines = journal.remove(height);
    Undo undo = new Undo(new ArrayList<>(), ArrayListMultimap.create());
    for (Journal.Line line : lines) {
      if (line.isNote()) {
        undo.notes().put(line.key(), requireNonNull(line.value()));
      }
    }
    // A block and its audits can write one key several times. The first write has the old value.
    Set<String> restored = new HashSet<>();
    for (Journal.Line line : lines) {
      if (!line.isNote() && restored.add(line.key())) {
        undo.writes().add(restore(line.key(), line.value()));
      }
    }
    Collections.reverse(undo.writes());
    return undo;
  }

  private Undone restore(String key, byte @Nullable [] earlier) {
    return new Undone(
        key, get(key), write(key, sequence, earlier == null ? null : new Entry(earlier).value()));
  }

  private @Nullable Entry write(String key, long writtenBy, byte @Nullable [] value) {
    if (value == null) {
      state.put(key, null);
      return null;
    }
    byte[] stored =
        ByteBuffer.allocate(Long.BYTES + value.length).putLong(writtenBy).put(value).array();
    state.put(key, stored);
    return new Entry(stored);
  }
}
