-- Facts that find other facts by hash or address. The class Lookup lists the kinds of entry.
-- A batch that is sent twice leaves its rows twice, and readers allow for that: FINAL would cost
-- them more than the look-up, and a merge that replaces rows takes half as long again.

CREATE TABLE IF NOT EXISTS _lookups
(
    key      UInt64 COMMENT 'the kind of entry, and a hash of its subject' CODEC(Delta, ZSTD),
    rest     Int32 COMMENT 'more of that hash',
    height   UInt64 CODEC(T64, LZ4),
    shift    Int64 COMMENT 'it rarely changes, so it takes less room than the sequence' CODEC(T64, LZ4),
    detail   LowCardinality(String) COMMENT 'a token, or the start of a topic',
    count    UInt32 COMMENT 'of the rows that the block has for it' CODEC(T64, LZ4),
    tag      UInt8,
    parties  UInt32 COMMENT 'of a holder: the transactions that spend or make its outputs, each under one token' CODEC(T64, LZ4),
    sequence UInt64 ALIAS toUInt64(height + shift)
)
ENGINE = MergeTree ORDER BY (key, height)
SETTINGS index_granularity = 4096, merge_selector_base = 10, $durable;

-- Who owns an ERC-721 item after each block that moved it: once for its collection, with an empty
-- party, and once for each address that sent or received it.
CREATE TABLE IF NOT EXISTS _items
(
    party    String CODEC(ZSTD),
    token    LowCardinality(String),
    item     UInt256,
    sequence UInt64 CODEC(T64, LZ4),
    owner    String CODEC(ZSTD)
)
ENGINE = MergeTree ORDER BY (party, token, item, sequence)
SETTINGS index_granularity = 2048, merge_selector_base = 10, $durable;

CREATE OR REPLACE VIEW _lookups_at AS
SELECT *, sequence FROM _lookups
WHERE sequence <= {position:UInt64}
  AND sequence NOT IN (SELECT sequence FROM _reverts WHERE reverted_by <= {position:UInt64});

CREATE OR REPLACE VIEW _items_at AS
SELECT * FROM _items
WHERE sequence <= {position:UInt64}
  AND sequence NOT IN (SELECT sequence FROM _reverts WHERE reverted_by <= {position:UInt64});
