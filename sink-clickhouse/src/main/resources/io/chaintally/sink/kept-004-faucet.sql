-- What the faucets have signed. A row is written before its transaction is sent, and once more
-- with refused set if the node turns it down.
CREATE TABLE IF NOT EXISTS _faucet
(
    network LowCardinality(String),
    millis  Int64 COMMENT 'since 1970',
    hash    String,
    refused Bool,
    sender  LowCardinality(String),
    nonce   UInt64,
    address String,
    client  String COMMENT 'a keyed hash of where the request came from',
    amount  UInt256,
    signed  String COMMENT 'the whole transaction, as hex'
)
ENGINE = MergeTree ORDER BY (network, millis, hash, refused) SETTINGS $durable;
