package io.chaintally.topology;

import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.query.Position;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.internals.OffsetCheckpoint;
import org.apache.kafka.streams.state.internals.RocksDBStore;
import org.jspecify.annotations.Nullable;

/**
 * Streams' RocksDB store, which is no public API: keep its classes here.
 *
 * <p>A store that was killed before its first flush has no offset. At start-up Streams takes that
 * for damage to the whole task, whose other stores may be huge. It is merely empty.
 */
record LocalStore(String name) implements KeyValueBytesStoreSupplier {
  @Override
  public KeyValueStore<Bytes, byte[]> get() {
    return new RocksDBStore(name, metricsScope()) {
      @Override
      public @Nullable Long committedOffset(TopicPartition changelog) {
        Long offset = super.committedOffset(changelog);
        return offset == null && isEmpty() ? Long.valueOf(OffsetCheckpoint.OFFSET_UNKNOWN) : offset;
      }

      /** Only interactive queries need it, and the changelog asks for a copy at each write. */
      @Override
      public Position getPosition() {
        return Position.emptyPosition();
      }

      private boolean isEmpty() {
        try (KeyValueIterator<Bytes, byte[]> entries = all()) {
          return !entries.hasNext();
        }
      }
    };
  }

  @Override
  public String metricsScope() {
    return "rocksdb";
  }
}
