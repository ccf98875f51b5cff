-- Storage for a network with voting stake. Its rounds are final, so a row counts as soon as its
-- round is at most 320 past the indexed height.

CREATE TABLE IF NOT EXISTS _stake_rounds
(
    round           UInt64 CODEC(Delta, ZSTD),
    genesis_id      LowCardinality(String),
    time            DateTime('UTC') CODEC(Delta, ZSTD),
    rewards_level   UInt64 CODEC(Delta, ZSTD),
    total           Int64 CODEC(Delta, ZSTD),
    accounts        UInt32 CODEC(Delta, ZSTD),
    largest         Int64 CODEC(Delta, ZSTD),
    payout_accounts UInt32 CODEC(Delta, ZSTD),
    payout_stake    Int64 CODEC(Delta, ZSTD),
    changed         Bool
)
ENGINE = ReplacingMergeTree ORDER BY round
SETTINGS index_granularity = 1024, $durable;

-- Each change, and every online account again in each round that is a multiple of 1000.
CREATE TABLE IF NOT EXISTS _stake_by_round
(
    round        UInt64 CODEC(Delta, ZSTD),
    address      LowCardinality(String),
    is_change    Bool,
    stake        Int64 CODEC(ZSTD),
    previous     Nullable(Int64) CODEC(ZSTD),
    online       Bool,
    balance      Int64 CODEC(ZSTD),
    rewards_base UInt64 CODEC(ZSTD),
    vote_first   UInt64 CODEC(ZSTD),
    vote_last    UInt64 CODEC(ZSTD)
)
ENGINE = ReplacingMergeTree ORDER BY (round, address, is_change)
SETTINGS index_granularity = 2048, $durable;

CREATE TABLE IF NOT EXISTS _stake_by_address
(
    address  LowCardinality(String),
    round    UInt64 CODEC(Delta, ZSTD),
    stake    Int64 CODEC(Delta, ZSTD),
    previous Nullable(Int64) CODEC(ZSTD)
)
ENGINE = ReplacingMergeTree ORDER BY (address, round) SETTINGS $durable;

CREATE MATERIALIZED VIEW IF NOT EXISTS _stake_to_addresses TO _stake_by_address AS
SELECT address, round, stake, previous FROM _stake_by_round
WHERE is_change AND stake != ifNull(previous, 0);

CREATE TABLE IF NOT EXISTS _rewards_bases
(
    address String CODEC(ZSTD),
    height  UInt64,
    level   Nullable(UInt64)
)
ENGINE = ReplacingMergeTree ORDER BY (address, height) SETTINGS $durable;

-- The rest is derived from the tables above, in order of rounds, and can be rebuilt from them.

CREATE TABLE IF NOT EXISTS _stake_derived
(
    name    String COMMENT 'snapshots or aggregates',
    bin     UInt32,
    through Int64 COMMENT 'the last round that is derived'
)
ENGINE = ReplacingMergeTree(through) ORDER BY name SETTINGS $durable;

-- Every account repeats the same rounds and totals. Large blocks let ZSTD store them once.
CREATE TABLE IF NOT EXISTS _stake_snapshots
(
    addr       LowCardinality(String),
    round      UInt64 CODEC(Delta, ZSTD),
    microAlgos Int64 CODEC(Delta, ZSTD),
    total      Int64 CODEC(Delta, ZSTD)
)
ENGINE = MergeTree PARTITION BY intDiv(round, 100000) ORDER BY (addr, round)
SETTINGS index_granularity = 4096, min_compress_block_size = 1048576, min_bytes_for_wide_part = 1000000, $durable;

-- One row for an account in a thousand rounds, with all its bins so far. Sent again as it grows,
-- so the roll-ups hold absolute sums that a repeat cannot double. A share is a sum of stake
-- fractions times 2^104: integers add up the same however they are grouped.
CREATE TABLE IF NOT EXISTS _stake_bins
(
    addr           LowCardinality(String),
    first          UInt64,
    through        UInt64,
    new_from       UInt64 COMMENT 'bins before this round were sent earlier',
    bins           Array(UInt64),
    times          Array(DateTime('UTC')),
    rounds         Array(UInt64),
    shares         Array(UInt128),
    earlier_ts     Nullable(DateTime('UTC')) COMMENT 'of the same hundred thousand rounds',
    earlier_rounds UInt64,
    earlier_share  UInt128
)
ENGINE = Null;

CREATE TABLE IF NOT EXISTS _stake_ag10
(
    addr       LowCardinality(String),
    round      UInt64 CODEC(Delta, LZ4),
    ts         DateTime('UTC') CODEC(Delta, LZ4),
    rndsOnline Int32,
    sfSum      Float64 CODEC(Delta, LZ4)
)
ENGINE = MergeTree PARTITION BY intDiv(round, 100000) ORDER BY (addr, round) SETTINGS $durable;

CREATE TABLE IF NOT EXISTS _stake_ag1k
(
    addr    LowCardinality(String),
    round   UInt64 CODEC(Delta, ZSTD),
    through UInt64 CODEC(Delta, ZSTD),
    ts      DateTime('UTC') CODEC(Delta, ZSTD),
    rounds  UInt64 CODEC(ZSTD),
    share   UInt128 CODEC(ZSTD)
)
ENGINE = ReplacingMergeTree(through) PARTITION BY intDiv(round, 1000000) ORDER BY (addr, round) SETTINGS $durable;

CREATE TABLE IF NOT EXISTS _stake_ag100k
(
    addr           LowCardinality(String),
    round          UInt64,
    through        UInt64,
    ts             DateTime('UTC'),
    rounds         UInt64,
    share          UInt128,
    earlier_rounds UInt64 COMMENT 'before the thousand rounds that `through` lies in',
    earlier_share  UInt128
)
ENGINE = ReplacingMergeTree(through) ORDER BY (round, addr) SETTINGS $durable;

CREATE MATERIALIZED VIEW IF NOT EXISTS _stake_to_ag10 TO _stake_ag10 AS
SELECT addr, bin AS round, time AS ts, count AS rndsOnline, toFloat64(share) / exp2(104) AS sfSum
FROM _stake_bins
ARRAY JOIN bins AS bin, times AS time, rounds AS count, shares AS share
WHERE bin >= new_from;

CREATE MATERIALIZED VIEW IF NOT EXISTS _stake_to_ag1k TO _stake_ag1k AS
SELECT addr, first AS round, through, arrayMin(times) AS ts,
    arraySum(b.rounds) AS rounds, arraySum(shares) AS share
FROM _stake_bins AS b;

CREATE MATERIALIZED VIEW IF NOT EXISTS _stake_to_ag100k TO _stake_ag100k AS
SELECT addr, intDiv(first, 100000) * 100000 AS round, through,
    ifNull(earlier_ts, arrayMin(times)) AS ts,
    earlier_rounds + arraySum(b.rounds) AS rounds, earlier_share + arraySum(shares) AS share,
    earlier_rounds, earlier_share
FROM _stake_bins AS b;
