-- A block is included some time after it is indexed, so this has no part in a commit.
-- An included block is final, and its height names it.
CREATE TABLE IF NOT EXISTS _availability
(
    height        UInt64 CODEC(Delta, LZ4),
    header_height UInt64 CODEC(Delta, LZ4),
    data_height   UInt64 CODEC(Delta, LZ4)
)
ENGINE = ReplacingMergeTree ORDER BY height SETTINGS $durable;

CREATE OR REPLACE VIEW availability
(
    height        UInt64 COMMENT 'The rollup''s block',
    header_height UInt64 COMMENT 'The Celestia block that has its header',
    data_height   UInt64 COMMENT 'The one that has its transactions, or without any its header'
)
AS SELECT height, header_height, data_height FROM $db._availability FINAL
COMMENT 'With --evnode, one row for each block that is known to be on Celestia';
