package io.chaintally.ingest.algorand;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;

/** A msgpack map with named fields. One that is absent reads as nil. */
record Fields(Map<String, Packed> byName) {
  private static final MessagePack.PackerConfig SMALL =
      new MessagePack.PackerConfig().withBufferSize(1024);

  Packed get(String name) {
    return byName.getOrDefault(name, Packed.NIL);
  }

  Fields with(String name, Packed value) {
    Map<String, Packed> copy = new HashMap<>(byName);
    copy.put(name, value);
    return new Fields(copy);
  }

  Fields without(Set<String> names) {
    Map<String, Packed> copy = new HashMap<>(byName);
    copy.keySet().removeAll(names);
    return new Fields(copy);
  }

  /** The form that the node hashes: sorted by name, with every value's bytes as they came. */
  byte[] canonical() {
    try (MessageBufferPacker out = SMALL.newBufferPacker()) {
      out.packMapHeader(byName.size());
      for (Map.Entry<String, Packed> field : new TreeMap<>(byName).entrySet()) {
        out.packString(field.getKey());
        field.getValue().writeTo(out);
      }
      return out.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
