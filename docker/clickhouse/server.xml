<clickhouse>
  <merge_tree>
    <!-- A merged part is on disk before its sources go. -->
    <min_compressed_bytes_to_fsync_after_merge>1</min_compressed_bytes_to_fsync_after_merge>
  </merge_tree>
</clickhouse>
