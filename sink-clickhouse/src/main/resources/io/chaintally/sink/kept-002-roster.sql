-- Each programme's roster, as the log of its changes. One insert is one change.
-- Of two writers that saw the same log, deduplication lets only the first in.
CREATE TABLE IF NOT EXISTS _roster
(
    programme LowCardinality(String),
    change    UInt64 COMMENT 'microseconds since 1970, and above that of the change before',
    position  UInt32,
    kind      LowCardinality(String),
    address   String CODEC(ZSTD),
    referrer  String CODEC(ZSTD),
    since     Int64 COMMENT 'seconds since 1970',
    writer    String CODEC(ZSTD)
)
ENGINE = MergeTree ORDER BY (programme, change, position)
SETTINGS non_replicated_deduplication_window = 1000, $durable;
