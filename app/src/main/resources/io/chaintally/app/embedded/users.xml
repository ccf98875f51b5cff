<!-- Written at each start. Changes are lost. -->
<clickhouse>
  <profiles>
    <default>
      <!-- Compiling costs short queries more than it saves them. -->
      <compile_expressions>0</compile_expressions>
      <compile_aggregate_expressions>0</compile_aggregate_expressions>
      <compile_sort_description>0</compile_sort_description>
    </default>
    <engine>
      <!-- The engine's own waiting query holds this session, so nobody else gets in as default. -->
      <max_sessions_for_user>1</max_sessions_for_user>
    </engine>
    <api>
      <readonly>2</readonly>
      <!-- At the default of 1 GiB, a server of this size gives every query one thread. -->
      <max_threads_min_free_memory_per_thread>134217728</max_threads_min_free_memory_per_thread>
      <max_memory_usage_for_user>671088640</max_memory_usage_for_user>
      <max_bytes_before_external_group_by>134217728</max_bytes_before_external_group_by>
      <max_bytes_before_external_sort>134217728</max_bytes_before_external_sort>
    </api>
    <analyst>
      <!-- 2, not 1: Grafana and the drivers set max_execution_time and other settings. -->
      <readonly>2</readonly>
      <workload>analysts</workload>
      <use_concurrency_control>1</use_concurrency_control>
      <max_execution_time>300</max_execution_time>
      <max_concurrent_queries_for_user>32</max_concurrent_queries_for_user>
      <max_memory_usage_for_user>671088640</max_memory_usage_for_user>
      <max_bytes_before_external_group_by>134217728</max_bytes_before_external_group_by>
      <max_bytes_before_external_sort>134217728</max_bytes_before_external_sort>
      <max_temporary_data_on_disk_size_for_user>10737418240</max_temporary_data_on_disk_size_for_user>
      <constraints>
        <workload><const/></workload>
        <use_concurrency_control><const/></use_concurrency_control>
        <max_concurrent_queries_for_user><const/></max_concurrent_queries_for_user>
        <max_memory_usage_for_user><const/></max_memory_usage_for_user>
        <max_temporary_data_on_disk_size_for_user><const/></max_temporary_data_on_disk_size_for_user>
      </constraints>
    </analyst>
  </profiles>
  <users>
    <default>
      <password/>
      <profile>engine</profile>
      <networks><ip>127.0.0.1</ip><ip>::1</ip></networks>
      <grants><query>GRANT SYSTEM LISTEN ON *.*</query></grants>
    </default>
    <sink>
      <password_sha256_hex>${sink}</password_sha256_hex>
      <profile>default</profile>
    </sink>
    <api>
      <password_sha256_hex>${api}</password_sha256_hex>
      <profile>api</profile>
      <grants><query>GRANT SELECT ON *.*</query></grants>
    </api>
    <analyst>
      <password_sha256_hex>${analyst}</password_sha256_hex>
      <profile>analyst</profile>
      <grants><query>GRANT SELECT, SHOW ON *.*</query></grants>
    </analyst>
  </users>
</clickhouse>
