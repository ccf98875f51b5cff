package io.chaintally.topology;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.DataBlockIndexType;
import org.rocksdb.IndexType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.WriteBufferManager;

/** One memory budget for all stores, indexes and filters included, however large they grow. */
public final class BoundedRocksDb implements RocksDBConfigSetter {
  private static final Cache CACHE = newCache();
  private static final WriteBufferManager WRITE_BUFFERS = new WriteBufferManager(128L << 20, CACHE);

  @Override
  public void setConfig(String storeName, Options options, Map<String, Object> configs) {
    BlockBasedTableConfig tables = (BlockBasedTableConfig) options.tableFormatConfig();
    tables.setBlockCache(CACHE);
    tables.setCacheIndexAndFilterBlocks(true);
    tables.setCacheIndexAndFilterBlocksWithHighPriority(true);
    // In pieces, so that a miss in the cache loads kilobytes and not a whole file's filter.
    tables.setIndexType(IndexType.kTwoLevelIndexSearch);
    tables.setPartitionFilters(true);
    tables.setPinTopLevelIndexAndFilter(true);
    tables.setPinL0FilterAndIndexBlocksInCache(true);
    tables.setDataBlockIndexType(DataBlockIndexType.kDataBlockBinaryAndHash);
    options.setTableFormatConfig(tables);
    options.setWriteBufferManager(WRITE_BUFFERS);
    // Fewer, larger files for a read to look through.
    options.setWriteBufferSize(48L << 20);

    // Many reads are for new keys, which a filter turns away without a search of the write buffer.
    options.setMemtablePrefixBloomSizeRatio(0.02);
    options.setMemtableWholeKeyFiltering(true);
  }

  @Override
  public void close(String storeName, Options options) {
    // The cache outlives any one store.
  }

  private static Cache newCache() {
    RocksDB.loadLibrary();
    return new LRUCache(256L << 20, -1, false, 0.3);
  }
}
