-- Verified sources. A row holds for one code at one address, and is never replaced.
-- An input can have 50 MiB, so it lies in a file of its own and granules are small.
CREATE TABLE IF NOT EXISTS _contracts
(
    network     LowCardinality(String),
    address     String,
    code_hash   String,
    id          String,
    match       LowCardinality(String) COMMENT 'full or partial',
    verified_at DateTime64(6, 'UTC') DEFAULT now64(6),
    summary     String CODEC(ZSTD),
    input       String CODEC(ZSTD)
)
ENGINE = MergeTree ORDER BY (network, address, code_hash, id)
SETTINGS min_bytes_for_wide_part = 0, index_granularity = 16, merge_max_block_size = 16, $durable;
