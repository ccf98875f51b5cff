-- NFT metadata comes from outside the chain, at moments of its own, so it has no part in a commit.
-- It can be read again, and backups leave it out.

-- The newest record of each item. It is also the worker's queue.
CREATE TABLE IF NOT EXISTS _nft_metadata
(
    contract        LowCardinality(String),
    item_id         UInt256,
    revision        UInt64,
    epoch           UInt32,
    sequence        UInt64 COMMENT 'the frame that brought the item',
    position        UInt64 COMMENT 'up to which the worker had queued all items when it tried this one',
    standard        LowCardinality(String),
    state           LowCardinality(String),
    uri             Nullable(String) CODEC(ZSTD),
    error           LowCardinality(Nullable(String)),
    attempts        UInt32,
    next_attempt_at Nullable(DateTime64(3, 'UTC')),
    needs_outside   Bool,
    name            Nullable(String) CODEC(ZSTD),
    description     Nullable(String) CODEC(ZSTD),
    image           Nullable(String) CODEC(ZSTD),
    image_hash      Nullable(String) CODEC(ZSTD),
    fetched_at      Nullable(DateTime64(3, 'UTC')),
    trait_types     Array(String) CODEC(ZSTD),
    trait_values    Array(String) CODEC(ZSTD)
)
ENGINE = ReplacingMergeTree(revision) ORDER BY (contract, item_id)
SETTINGS index_granularity = 512, $durable;

-- By hash, so that a collection's placeholder is kept once. Small granules and merges keep the
-- memory of a read or a merge small.
CREATE TABLE IF NOT EXISTS _nft_images
(
    hash String,
    type LowCardinality(String),
    data String
)
ENGINE = ReplacingMergeTree ORDER BY hash
SETTINGS index_granularity = 64, index_granularity_bytes = 1048576, merge_max_block_size = 16,
    max_bytes_to_merge_at_max_space_in_pool = 1073741824, $durable;

-- What `chaintally nft refresh` asks for. The worker removes a row once it has queued the items.
CREATE TABLE IF NOT EXISTS _nft_refreshes
(
    request  UUID DEFAULT generateUUIDv4(),
    contract String,
    first_id UInt256,
    last_id  UInt256
)
ENGINE = MergeTree ORDER BY tuple() SETTINGS $durable;

CREATE OR REPLACE VIEW _nft_metadata_now AS
SELECT * FROM _nft_metadata FINAL WHERE sequence NOT IN (SELECT sequence FROM _reverts);

CREATE OR REPLACE VIEW nft_metadata
(
    contract        String COMMENT 'The collection',
    item_id         UInt256 COMMENT 'The item',
    standard        String COMMENT 'erc721 or erc1155',
    state           String COMMENT 'pending, fetched, retryable or permanent',
    uri             Nullable(String) COMMENT 'As the contract gives it. NULL too if above 8192 characters',
    name            Nullable(String) COMMENT 'As the document gives it. Anyone can write anything',
    description     Nullable(String) COMMENT 'As the document gives it',
    image           Nullable(String) COMMENT 'The image''s URI. NULL too if above 8192 characters',
    has_image       Bool COMMENT 'Whether the API has a copy of the image',
    attributes      Array(Tuple(trait_type String, value String)) COMMENT 'Numbers as text too',
    error           Nullable(String) COMMENT 'Why the document or its image is missing',
    attempts        UInt32 COMMENT 'Since the item was last queued',
    fetched_at      Nullable(DateTime64(3, 'UTC')) COMMENT 'When the document was last read',
    next_attempt_at Nullable(DateTime64(3, 'UTC')) COMMENT 'NULL if none is planned'
)
AS SELECT
    contract, item_id, standard, state, uri, name, description, image,
    image_hash IS NOT NULL AS has_image,
    arrayZip(trait_types, trait_values) AS attributes,
    error, attempts, fetched_at, next_attempt_at
FROM $db._nft_metadata_now
COMMENT 'One row for each NFT item that the metadata worker has seen. Fastest when filtered by contract';
