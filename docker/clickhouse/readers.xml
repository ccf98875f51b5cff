<!-- The users who can only read. With readonly 2, drivers may still change a query's settings. -->
<clickhouse>
  <profiles>
    <api>
      <readonly>2</readonly>
    </api>
    <analyst>
      <readonly>2</readonly>
      <max_execution_time>300</max_execution_time>
      <max_concurrent_queries_for_user>32</max_concurrent_queries_for_user>
      <max_memory_usage_for_user>2147483648</max_memory_usage_for_user>
      <constraints>
        <max_concurrent_queries_for_user><const/></max_concurrent_queries_for_user>
        <max_memory_usage_for_user><const/></max_memory_usage_for_user>
      </constraints>
    </analyst>
  </profiles>
  <users>
    <api>
      <password from_env="API_PASSWORD"/>
      <networks><ip>::/0</ip></networks>
      <profile>api</profile>
      <!-- Networks are found in system.tables, and each has a database of its own. -->
      <grants><query>GRANT SELECT ON *.*</query></grants>
    </api>
    <analyst>
      <password from_env="ANALYST_PASSWORD"/>
      <networks><ip>::/0</ip></networks>
      <profile>analyst</profile>
      <grants><query>GRANT SELECT, SHOW ON *.*</query></grants>
    </analyst>
  </users>
</clickhouse>
