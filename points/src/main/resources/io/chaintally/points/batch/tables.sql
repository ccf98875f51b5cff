-- Nothing reads a run's rows before its row in batches says that it is published.
-- Exact figures are decimal text, and in holdings as PackedDecimal writes them.
-- Those "over seconds" are 86,400 times the figure in days.

CREATE TABLE IF NOT EXISTS holdings
(
    run     UInt64,
    source  LowCardinality(String),
    address String,
    balance String COMMENT 'in whole tokens',
    account String COMMENT 'empty for the address itself',
    held    String COMMENT 'over seconds, as are the next two',
    base    String,
    boost   String
)
ENGINE = MergeTree PARTITION BY run ORDER BY (source, address, account)
SETTINGS index_granularity = 1024, $durable;

CREATE TABLE IF NOT EXISTS referrals
(
    run      UInt64,
    referrer String,
    level    Int64,
    account  String,
    points   String COMMENT 'over seconds'
)
ENGINE = MergeTree PARTITION BY run ORDER BY (referrer, level, account)
SETTINGS index_granularity = 1024, $durable;

CREATE TABLE IF NOT EXISTS corrections
(
    run     UInt64,
    account String,
    time    Int64,
    points  String,
    reason  String
)
ENGINE = MergeTree PARTITION BY run ORDER BY (account, time) SETTINGS $durable;

CREATE TABLE IF NOT EXISTS links
(
    run     UInt64,
    account String,
    address String,
    INDEX address address TYPE bloom_filter
)
ENGINE = MergeTree PARTITION BY run ORDER BY (account, address)
SETTINGS index_granularity = 1024, $durable;

CREATE TABLE IF NOT EXISTS standings
(
    run     UInt64,
    rank    Int64,
    address String,
    points  String,
    leaf    Int64 COMMENT 'its place in the tree, or -1',
    PROJECTION by_address (SELECT * ORDER BY address)
)
ENGINE = MergeTree PARTITION BY run ORDER BY rank
SETTINGS index_granularity = 1024, $durable;

CREATE TABLE IF NOT EXISTS tree
(
    run   UInt64,
    place Int64 CODEC(Delta, LZ4),
    hash  String CODEC(NONE)
)
ENGINE = MergeTree PARTITION BY run ORDER BY place
SETTINGS index_granularity = 1024, $durable;

-- Made last, so that it vouches for the others.
CREATE TABLE IF NOT EXISTS batches
(
    programme String,
    run       UInt64,
    step      UInt64,
    number    UInt64,
    state     LowCardinality(String),
    attempt   String COMMENT 'JSON' CODEC(ZSTD)
)
ENGINE = ReplacingMergeTree(step) ORDER BY (programme, run) SETTINGS $durable;
