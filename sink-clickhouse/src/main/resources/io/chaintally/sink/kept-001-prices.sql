-- A price is never overwritten: a correction is the day's next revision.
CREATE TABLE IF NOT EXISTS _prices
(
    asset       LowCardinality(String),
    currency    LowCardinality(String),
    day         Date32,
    revision    UInt32,
    price       String,
    source      LowCardinality(String),
    reason      String,
    recorded_at DateTime('UTC')
)
ENGINE = ReplacingMergeTree ORDER BY (asset, currency, day, revision) SETTINGS $durable;

CREATE OR REPLACE VIEW price_history
(
    asset       String COMMENT 'In capitals, such as BTC',
    currency    String COMMENT 'In capitals, such as EUR',
    day         Date COMMENT 'In UTC',
    revision    UInt32 COMMENT '0, and one more for each correction',
    price       Decimal(76, 30) COMMENT 'Of one whole unit, exact',
    source      String COMMENT 'kraken, file or constant',
    reason      String COMMENT 'Why it was corrected. Empty in revision 0',
    recorded_at DateTime('UTC') COMMENT 'When it was published'
)
AS SELECT asset, currency, day, revision, toDecimal256(price, 30) AS price, source, reason, recorded_at
FROM $db._prices FINAL
COMMENT 'Every price that a day has had';

CREATE OR REPLACE VIEW prices
(
    asset    String COMMENT 'In capitals, such as BTC',
    currency String COMMENT 'In capitals, such as EUR',
    day      Date COMMENT 'In UTC',
    price    Decimal(76, 30) COMMENT 'Of one whole unit, exact',
    source   String COMMENT 'kraken, file or constant',
    revision UInt32 COMMENT '0, and one more for each correction'
)
AS SELECT
    asset, currency, day, toDecimal256(argMax(p.price, p.revision), 30) AS price,
    argMax(p.source, p.revision) AS source, max(p.revision) AS revision
FROM $db._prices AS p GROUP BY asset, currency, day
COMMENT 'One row for each day that has a price. A day without one has no row';
