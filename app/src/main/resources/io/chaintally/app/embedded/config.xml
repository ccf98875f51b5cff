<!-- Written at each start. Changes are lost. -->
<clickhouse>
  <path>${path}/</path>
  <listen_host>${host}</listen_host>
  <http_port>${httpPort}</http_port>
  <tcp_port>${nativePort}</tcp_port>
  <users_config>users.xml</users_config>

  <max_server_memory_usage>1610612736</max_server_memory_usage>
  <merges_mutations_memory_usage_soft_limit>402653184</merges_mutations_memory_usage_soft_limit>
  <memory_worker_period_ms>500</memory_worker_period_ms>
  <mark_cache_size>67108864</mark_cache_size>
  <index_mark_cache_size>16777216</index_mark_cache_size>
  <primary_index_cache_size>134217728</primary_index_cache_size>
  <statistics_cache_size>16777216</statistics_cache_size>
  <columns_cache_size>0</columns_cache_size>

  <merge_tree>
    <!-- A merged part is on disk before its sources go, so they need not stay for eight minutes. -->
    <min_compressed_bytes_to_fsync_after_merge>1</min_compressed_bytes_to_fsync_after_merge>
    <!-- Every query here goes by a key, so statistics would only cost time. -->
    <auto_statistics_types/>
    <old_parts_lifetime>5</old_parts_lifetime>
    <cleanup_delay_period>5</cleanup_delay_period>
    <max_cleanup_delay_period>10</max_cleanup_delay_period>
  </merge_tree>
</clickhouse>
