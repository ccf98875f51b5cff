-- Storage. Rows are only ever added, and a reader sees them through a position: the sequence of
-- the last frame in a commit. Analysts use the views instead.
-- $durable stands for the settings that put an insert on disk before it is acknowledged.

-- What the network was set up with, as JSON.
CREATE TABLE IF NOT EXISTS _network
(
    settings   String,
    written_at DateTime64(6, 'UTC') DEFAULT now64(6)
)
ENGINE = ReplacingMergeTree(written_at) ORDER BY tuple() SETTINGS $durable;

-- The sessions that may write. A restart of the server ends them and empties this table.
CREATE TABLE IF NOT EXISTS _writers (session String) ENGINE = Memory;

-- How the processes are doing, as JSON. New rows push the oldest out, and none reaches the disk.
CREATE TABLE IF NOT EXISTS _reports
(
    process    String,
    report     String,
    written_at DateTime64(6, 'UTC') DEFAULT now64(6)
)
ENGINE = Memory SETTINGS max_rows_to_keep = 256;

-- One row for each epoch after the first. It is written before the tables are touched.
CREATE TABLE IF NOT EXISTS _epochs
(
    epoch        UInt32,
    step         UInt8 COMMENT '0 while a backup loads, 1 while the tables are cut, 2 when done',
    sequence     UInt64 COMMENT 'of the commit that opens it',
    chain        String,
    start_height UInt64,
    height       Int64 COMMENT 'the last block that it keeps. -1 after a reset',
    position     UInt64 COMMENT 'the last frame that it keeps'
)
ENGINE = ReplacingMergeTree(step) ORDER BY epoch SETTINGS $durable;

-- Written last in each batch.
CREATE TABLE IF NOT EXISTS _commits
(
    sequence     UInt64,
    epoch        UInt32,
    chain        LowCardinality(String),
    start_height UInt64,
    height       Int64 COMMENT '-1 before the first block',
    head_height  Int64,
    final_height Int64,
    addresses    UInt64,
    bytes        UInt64 COMMENT 'read from the topics so far',
    offsets      Array(Tuple(topic String, partition UInt32, offset UInt64)),
    written_at   DateTime64(3, 'UTC') DEFAULT now64(),
    INDEX written_at written_at TYPE minmax
)
ENGINE = ReplacingMergeTree ORDER BY sequence
SETTINGS index_granularity = 256, $durable;

-- Facts. A row names the frame that applied its block, and counts until that frame is listed here.
-- A batch that is sent twice has the same keys, so its rows replace themselves.
-- A look-up by address reads a granule for each block that it finds, so granules are small.
-- The largest merge more parts at once than by default, which rewrites each row fewer times.

CREATE TABLE IF NOT EXISTS _reverts
(
    sequence    UInt64,
    reverted_by UInt64
)
ENGINE = ReplacingMergeTree ORDER BY sequence SETTINGS $durable;

CREATE TABLE IF NOT EXISTS _blocks
(
    height         UInt64 CODEC(Delta, ZSTD),
    sequence       UInt64 CODEC(Delta, ZSTD),
    time           DateTime64(0, 'UTC') CODEC(Delta, ZSTD),
    hash           String CODEC(ZSTD),
    parent_hash    Nullable(String) CODEC(ZSTD),
    transactions   Nullable(UInt32),
    producer       Nullable(String) CODEC(ZSTD),
    gas_used       Nullable(UInt256) CODEC(ZSTD),
    gas_limit      Nullable(UInt256) CODEC(ZSTD),
    base_fee       Nullable(UInt256) CODEC(ZSTD),
    malformed_logs UInt32,
    chain_height   Nullable(UInt64) CODEC(ZSTD),
    addresses      UInt64 COMMENT 'seen so far' CODEC(Delta, ZSTD),
    INDEX time time TYPE minmax
)
ENGINE = ReplacingMergeTree ORDER BY (height, sequence)
SETTINGS index_granularity = 1024, $durable;

CREATE TABLE IF NOT EXISTS _transactions
(
    height           UInt64,
    sequence         UInt64,
    time             DateTime64(0, 'UTC'),
    position         UInt32,
    hash             String CODEC(ZSTD),
    type             LowCardinality(Nullable(String)),
    from_address     Nullable(String) CODEC(ZSTD),
    to_address       Nullable(String) CODEC(ZSTD),
    created_contract Nullable(String),
    success          Nullable(Bool),
    nonce            Nullable(UInt256),
    value            Nullable(UInt256),
    gas_limit        Nullable(UInt256),
    gas_used         Nullable(UInt64),
    gas_price        Nullable(UInt256),
    input            String CODEC(ZSTD),
    fee              Nullable(UInt256),
    issued_by        Nullable(String) CODEC(ZSTD),
    inputs           Nullable(UInt32),
    outputs          Nullable(UInt32),
    INDEX time time TYPE minmax
)
ENGINE = ReplacingMergeTree ORDER BY (height, sequence, position)
SETTINGS index_granularity = 512, min_compress_block_size = 16384, merge_selector_base = 20, $durable;

CREATE TABLE IF NOT EXISTS _logs
(
    height    UInt64,
    sequence  UInt64,
    time      DateTime64(0, 'UTC'),
    position  UInt32,
    tx_hash   String CODEC(ZSTD),
    log_index Nullable(UInt64),
    address   LowCardinality(String),
    topics    String COMMENT '32 bytes each' CODEC(ZSTD),
    data      String CODEC(ZSTD),
    INDEX time time TYPE minmax
)
ENGINE = ReplacingMergeTree ORDER BY (height, sequence, position)
SETTINGS index_granularity = 1024, merge_selector_base = 20, $durable;

CREATE TABLE IF NOT EXISTS _transfers
(
    height       UInt64 CODEC(Delta, LZ4),
    sequence     UInt64 CODEC(Delta, LZ4),
    time         DateTime64(0, 'UTC') CODEC(Delta, LZ4),
    position     UInt32,
    tx_hash      String CODEC(ZSTD),
    log_index    Nullable(UInt64),
    token        LowCardinality(String),
    from_address String COMMENT 'empty if there is none' CODEC(ZSTD),
    to_address   String COMMENT 'the same' CODEC(ZSTD),
    amount       UInt256,
    item_id      Nullable(UInt256),
    input_index  Nullable(UInt32),
    output_index Nullable(UInt32),
    spent_hash   String CODEC(ZSTD),
    call_number  UInt32 COMMENT '0 unless the transfer is internal',
    call_type    LowCardinality(String),
    call_gas     UInt64,
    call_gas_used UInt64,
    INDEX height height TYPE minmax,
    INDEX time time TYPE minmax
)
ENGINE = ReplacingMergeTree ORDER BY (token, height, sequence, position)
SETTINGS index_granularity = 1024, merge_selector_base = 10, $durable;

CREATE TABLE IF NOT EXISTS _changes
(
    height     UInt64,
    sequence   UInt64,
    time       DateTime64(0, 'UTC'),
    token      LowCardinality(String),
    address    String CODEC(ZSTD),
    delta_sign Int8,
    delta_size Nullable(UInt256),
    balance    Nullable(UInt256),
    correction Bool,
    replaces   UInt64 COMMENT 'the frame that wrote the balance before, or 0 unless that was known and above zero' CODEC(T64, LZ4),
    last_known UInt256 COMMENT 'that balance, if the new one is not known. Otherwise the delta tells it',
    INDEX height height TYPE minmax GRANULARITY 8
)
ENGINE = ReplacingMergeTree ORDER BY (token, address, height, sequence)
SETTINGS index_granularity = 2048, merge_selector_base = 10, $durable;

CREATE TABLE IF NOT EXISTS _token_history
(
    height          UInt64 CODEC(Delta, LZ4),
    sequence        UInt64 CODEC(Delta, LZ4),
    token           LowCardinality(String),
    known_holders   UInt64,
    known_supply    Nullable(UInt256),
    transfers       UInt64,
    excess_supply   String COMMENT 'the known supply, if it may not fit its column',
    day             Date32,
    day_transfers   Nullable(UInt64),
    day_volume      Nullable(UInt256),
    day_holders     Nullable(UInt64)
)
ENGINE = ReplacingMergeTree ORDER BY (token, height, sequence)
SETTINGS index_granularity = 2048, $durable;

CREATE TABLE IF NOT EXISTS _descriptions
(
    sequence        UInt64,
    token           String,
    standard        LowCardinality(String),
    contract        Nullable(String),
    name            Nullable(String),
    symbol          Nullable(String),
    decimals        Nullable(UInt32),
    has_balances    Bool,
    has_transfers   Bool,
    first_height    UInt64,
    coverage        LowCardinality(String),
    coverage_reason Nullable(String)
)
ENGINE = ReplacingMergeTree ORDER BY (token, sequence) SETTINGS $durable;

-- The part of a balance that cannot be spent yet: each change, and at every 5,000th height all.
CREATE TABLE IF NOT EXISTS _locked
(
    height   UInt64 CODEC(Delta, LZ4),
    sequence UInt64 CODEC(Delta, LZ4),
    time     DateTime64(0, 'UTC') CODEC(Delta, LZ4),
    token    LowCardinality(String),
    address  String CODEC(ZSTD),
    previous UInt256,
    locked   UInt256
)
ENGINE = ReplacingMergeTree ORDER BY (token, height, address)
SETTINGS index_granularity = 2048, $durable;

-- The entries of _transactions, with their transfers, that do not count because of a voiding.
CREATE TABLE IF NOT EXISTS _voids
(
    height   UInt64 COMMENT 'of the entry',
    sequence UInt64 COMMENT 'the frame that voided it',
    hash     String CODEC(ZSTD),
    reversal Bool COMMENT 'whether it is the entry of the voiding itself'
)
ENGINE = ReplacingMergeTree ORDER BY (height, hash)
SETTINGS index_granularity = 1024, $durable;

-- The writes to the store of the topology's first step, from which a new epoch fills that store.
CREATE TABLE IF NOT EXISTS _memory
(
    sequence UInt64,
    key      String CODEC(ZSTD),
    value    Nullable(String)
)
ENGINE = ReplacingMergeTree ORDER BY (key, sequence) SETTINGS merge_selector_base = 10, $durable;

-- Current state. A version counts at positions from `since` up to, but not including, `until`.
-- One row opens it and a later row with the same key closes it. A merge joins the two, and only
-- then can the version be purged: deleting the closing row alone would bring it back.

CREATE TABLE IF NOT EXISTS _holdings
(
    since   UInt64,
    until   SimpleAggregateFunction(min, UInt64),
    opened  SimpleAggregateFunction(max, Bool),
    token   LowCardinality(String),
    address String,
    balance SimpleAggregateFunction(max, Nullable(UInt256)) COMMENT 'the same in both rows',
    INDEX since since TYPE minmax GRANULARITY 16,
    INDEX until until TYPE minmax GRANULARITY 16
)
ENGINE = AggregatingMergeTree ORDER BY (address, token, since)
SETTINGS index_granularity = 256, min_compress_block_size = 8192, $durable;

-- Its index keeps every key column, so that a place among equal balances is found as quickly.
CREATE TABLE IF NOT EXISTS _ranks
(
    since   UInt64,
    until   SimpleAggregateFunction(min, UInt64),
    opened  SimpleAggregateFunction(max, Bool),
    token   LowCardinality(String),
    address String,
    inverse UInt256 COMMENT 'the balance with its bits flipped. All ones if it is not known',
    INDEX since since TYPE minmax GRANULARITY 16,
    INDEX until until TYPE minmax GRANULARITY 16
)
ENGINE = AggregatingMergeTree ORDER BY (token, inverse, address, since)
SETTINGS index_granularity = 1024, primary_key_ratio_of_unique_prefix_values_to_skip_suffix_columns = 1, $durable;

CREATE MATERIALIZED VIEW IF NOT EXISTS _holdings_to_ranks TO _ranks AS
SELECT since, until, opened, token, address, bitNot(ifNull(balance, toUInt256(0))) AS inverse
FROM _holdings
WHERE balance IS NULL OR balance != 0;

-- In these two a closing row has the smallest value in each column, so max keeps the opening's.

CREATE TABLE IF NOT EXISTS _tokens
(
    since           UInt64,
    until           SimpleAggregateFunction(min, UInt64),
    opened          SimpleAggregateFunction(max, Bool),
    token           String,
    standard        SimpleAggregateFunction(max, String),
    contract        SimpleAggregateFunction(max, Nullable(String)),
    name            SimpleAggregateFunction(max, Nullable(String)),
    symbol          SimpleAggregateFunction(max, Nullable(String)),
    decimals        SimpleAggregateFunction(max, Nullable(UInt32)),
    has_balances    SimpleAggregateFunction(max, Bool),
    has_transfers   SimpleAggregateFunction(max, Bool),
    first_height    SimpleAggregateFunction(max, UInt64),
    coverage        SimpleAggregateFunction(max, String),
    coverage_reason SimpleAggregateFunction(max, Nullable(String)),
    known_holders   SimpleAggregateFunction(max, UInt64),
    known_supply    SimpleAggregateFunction(max, Nullable(UInt256)),
    transfers       SimpleAggregateFunction(max, UInt64)
)
ENGINE = AggregatingMergeTree ORDER BY (token, since)
SETTINGS index_granularity = 512, $durable;

CREATE TABLE IF NOT EXISTS _token_days
(
    since     UInt64,
    until     SimpleAggregateFunction(min, UInt64),
    opened    SimpleAggregateFunction(max, Bool),
    token     String,
    day       Date32,
    transfers SimpleAggregateFunction(max, Nullable(UInt64)),
    volume    SimpleAggregateFunction(max, Nullable(UInt256)),
    holders   SimpleAggregateFunction(max, Nullable(UInt64))
)
ENGINE = AggregatingMergeTree ORDER BY (token, day, since) SETTINGS $durable;
