-- Each table as it stood at a position. The position is an argument, not a filter on a subquery,
-- so that ClickHouse reads the commit before it picks the table's parts. The other way round, a
-- commit could name rows that the query does not see.

CREATE OR REPLACE VIEW _blocks_at AS
SELECT * FROM _blocks FINAL
WHERE sequence <= {position:UInt64}
  AND sequence NOT IN (SELECT sequence FROM _reverts WHERE reverted_by <= {position:UInt64});

CREATE OR REPLACE VIEW _transactions_at AS
SELECT * FROM _transactions FINAL
WHERE sequence <= {position:UInt64}
  AND sequence NOT IN (SELECT sequence FROM _reverts WHERE reverted_by <= {position:UInt64});

CREATE OR REPLACE VIEW _logs_at AS
SELECT * FROM _logs FINAL
WHERE sequence <= {position:UInt64}
  AND sequence NOT IN (SELECT sequence FROM _reverts WHERE reverted_by <= {position:UInt64});

CREATE OR REPLACE VIEW _transfers_at AS
SELECT * FROM _transfers FINAL
WHERE sequence <= {position:UInt64}
  AND sequence NOT IN (SELECT sequence FROM _reverts WHERE reverted_by <= {position:UInt64});

CREATE OR REPLACE VIEW _changes_at AS
SELECT * FROM _changes FINAL
WHERE sequence <= {position:UInt64}
  AND sequence NOT IN (SELECT sequence FROM _reverts WHERE reverted_by <= {position:UInt64});

CREATE OR REPLACE VIEW _token_history_at AS
SELECT * FROM _token_history FINAL
WHERE sequence <= {position:UInt64}
  AND sequence NOT IN (SELECT sequence FROM _reverts WHERE reverted_by <= {position:UInt64});

CREATE OR REPLACE VIEW _holdings_at AS
SELECT * FROM _holdings FINAL WHERE since <= {position:UInt64} AND until > {position:UInt64};

CREATE OR REPLACE VIEW _ranks_at AS
SELECT * FROM _ranks FINAL WHERE since <= {position:UInt64} AND until > {position:UInt64};

CREATE OR REPLACE VIEW _tokens_at AS
SELECT * FROM _tokens FINAL WHERE since <= {position:UInt64} AND until > {position:UInt64};

CREATE OR REPLACE VIEW _token_days_at AS
SELECT * FROM _token_days FINAL WHERE since <= {position:UInt64} AND until > {position:UInt64};

-- Without FINAL: a row that stands twice does not change the latest value.
CREATE OR REPLACE VIEW _balances_at AS
SELECT address, argMax(tuple(balance), sequence).1 AS last_balance
FROM _changes
WHERE token = {token:String}
  AND height <= {height:UInt64}
  AND sequence <= {position:UInt64}
  AND sequence NOT IN (SELECT sequence FROM _reverts WHERE reverted_by <= {position:UInt64})
GROUP BY token, address
HAVING last_balance IS NULL OR last_balance != 0;

-- These two are only filled on chains that take no block back.

CREATE OR REPLACE VIEW _voids_at AS
SELECT * FROM _voids WHERE sequence <= {position:UInt64};

CREATE OR REPLACE VIEW _locked_at AS
SELECT token, address, argMax(l.locked, height) AS locked
FROM _locked AS l
WHERE height BETWEEN intDiv({height:UInt64}, 5000) * 5000 AND {height:UInt64}
GROUP BY token, address
HAVING locked != 0;

-- What analysts query: the canonical chain, after the last whole block.

CREATE OR REPLACE VIEW status
(
    chain          String COMMENT 'The chain family',
    indexed_height Nullable(UInt64) COMMENT 'The greatest height whose rows are all readable',
    head_height    UInt64 COMMENT 'The node''s newest block',
    final_height   Nullable(UInt64) COMMENT 'No block up to this height will be reorganised',
    start_height   UInt64 COMMENT 'The first indexed block',
    addresses      UInt64 COMMENT 'Addresses ever seen',
    epoch          UInt32 COMMENT 'Rises when the topics are started afresh',
    sequence       UInt64 COMMENT 'The last frame that is stored',
    offsets        Array(Tuple(topic String, partition UInt32, offset UInt64)) COMMENT 'Where the frames after that one start in the topics',
    written_at     DateTime64(3, 'UTC') COMMENT 'When it was stored'
)
AS SELECT
    chain,
    if(c.height < 0, NULL, c.height) AS indexed_height,
    head_height,
    if(c.final_height < 0, NULL, c.final_height) AS final_height,
    start_height, addresses, epoch, sequence, offsets, written_at
FROM (SELECT * FROM _commits ORDER BY sequence DESC LIMIT 1) AS c
COMMENT 'How far indexing has come. Empty before the first block';

CREATE OR REPLACE VIEW blocks
(
    height         UInt64 COMMENT 'The block',
    time           DateTime64(0, 'UTC') COMMENT 'The block''s time',
    hash           String COMMENT 'Its hash',
    parent_hash    Nullable(String) COMMENT 'Its parent''s hash. Can be NULL with --scope tokens',
    transactions   Nullable(UInt32) COMMENT 'How many transactions it has. NULL with --scope tokens',
    producer       Nullable(String) COMMENT 'The miner or proposer',
    gas_used       Nullable(UInt256) COMMENT 'Gas used by its transactions',
    gas_limit      Nullable(UInt256) COMMENT 'Its gas limit',
    base_fee       Nullable(UInt256) COMMENT 'Per gas, in base units',
    malformed_logs UInt32 COMMENT 'Transfer events of a wrong shape, which moved nothing',
    chain_height   Nullable(UInt64) COMMENT 'Where heights do not count blocks, the height of the chain''s best block'
)
AS SELECT
    height, time, hash, parent_hash, transactions, producer, gas_used, gas_limit, base_fee,
    malformed_logs, chain_height
FROM $db._blocks_at(position = (SELECT max(sequence) FROM _commits))
COMMENT 'Blocks. With --scope tokens, most final ones without token logs are left out';

-- The position for what only the full scope keeps, so that its absence is an error and no empty table.
CREATE OR REPLACE VIEW _in_full_scope AS
SELECT (SELECT max(sequence) FROM _commits) + throwIf(
    countIf(JSONHas(settings, 'source', 'scope')) > 0,
    'This network is indexed with --scope tokens, which keeps no transactions and no logs') AS position
FROM _network;

CREATE OR REPLACE VIEW transactions
(
    height           UInt64 COMMENT 'The block',
    time             DateTime64(0, 'UTC') COMMENT 'The block''s time',
    position         UInt32 COMMENT 'Its index in the block',
    hash             String COMMENT 'Its hash',
    type             Nullable(String) COMMENT 'EVM: its number. Algorand: pay, axfer, appl and so on',
    from_address     Nullable(String) COMMENT 'The sender',
    to_address       Nullable(String) COMMENT 'NULL for a contract creation',
    created_contract Nullable(String) COMMENT 'The contract that it deployed',
    success          Nullable(Bool) COMMENT 'NULL where the receipt does not tell',
    nonce            Nullable(UInt256) COMMENT 'The sender''s nonce',
    value            Nullable(UInt256) COMMENT 'Native coin in base units. It moves only on success',
    gas_limit        Nullable(UInt256) COMMENT 'Its gas limit',
    gas_used         Nullable(UInt64) COMMENT 'Gas used',
    gas_price        Nullable(UInt256) COMMENT 'Paid per gas, in base units',
    input            String COMMENT 'Call data, or an Algorand note, as hex',
    fee              Nullable(UInt256) COMMENT 'In base units. NULL on EVM chains, which charge by gas',
    issued_by        Nullable(String) COMMENT 'For an inner transaction, the hash of the one that issued it',
    inputs           Nullable(UInt32) COMMENT 'How many outputs it spends, on chains that have them',
    outputs          Nullable(UInt32) COMMENT 'How many it makes',
    voided           Bool COMMENT 'True for the entry that voids it, and for the one that had counted it'
)
AS SELECT
    height, time, position, hash, type, from_address, to_address, created_contract, success,
    nonce, value, gas_limit, gas_used, gas_price,
    concat('0x', lower(hex(t.input))) AS input, fee, issued_by, inputs, outputs,
    (height, hash) IN (SELECT height, hash FROM $db._voids_at(position = (SELECT max(sequence) FROM _commits))) AS voided
FROM $db._transactions_at(position = (SELECT position FROM $db._in_full_scope)) AS t
COMMENT 'Transactions with the outcome from their receipts';

CREATE OR REPLACE VIEW logs
(
    height    UInt64 COMMENT 'The block',
    time      DateTime64(0, 'UTC') COMMENT 'The block''s time',
    position  UInt32 COMMENT 'Counts the block''s logs from 0',
    tx_hash   String COMMENT 'Its transaction',
    log_index Nullable(UInt64) COMMENT 'As the node reports it. Some chains repeat values',
    address   String COMMENT 'The contract that wrote it',
    topic0    Nullable(String) COMMENT 'The event signature',
    topic1    Nullable(String) COMMENT 'The first indexed argument',
    topic2    Nullable(String) COMMENT 'The second indexed argument',
    topic3    Nullable(String) COMMENT 'The third indexed argument',
    data      String COMMENT 'As hex'
)
AS SELECT
    height, time, position, tx_hash, log_index, address,
    nullIf(concat('0x', lower(hex(substring(topics, 1, 32)))), '0x') AS topic0,
    nullIf(concat('0x', lower(hex(substring(topics, 33, 32)))), '0x') AS topic1,
    nullIf(concat('0x', lower(hex(substring(topics, 65, 32)))), '0x') AS topic2,
    nullIf(concat('0x', lower(hex(substring(topics, 97, 32)))), '0x') AS topic3,
    concat('0x', lower(hex(l.data))) AS data
FROM $db._logs_at(position = (SELECT position FROM $db._in_full_scope)) AS l
COMMENT 'Event logs, malformed ones included';

CREATE OR REPLACE VIEW transfers
(
    height       UInt64 COMMENT 'The block',
    time         DateTime64(0, 'UTC') COMMENT 'The block''s time',
    position     UInt32 COMMENT 'Counts the block''s transfers from 0',
    tx_hash      String COMMENT 'Its transaction',
    log_index    Nullable(UInt64) COMMENT 'Its log, as the node numbers it',
    token        String COMMENT 'The token id',
    from_address Nullable(String) COMMENT 'The zero address for a mint. NULL for an output',
    to_address   Nullable(String) COMMENT 'The zero address for a burn. NULL for an input, and for an output that nobody can spend',
    amount       UInt256 COMMENT 'In base units. 1 for an ERC-721 item',
    item_id      Nullable(UInt256) COMMENT 'The ERC-721 item',
    voided       Bool COMMENT 'True if its transaction was voided, and for the row that takes it back, whose addresses are swapped',
    call_type    Nullable(String) COMMENT 'For an internal transfer: call, create, create2 or selfdestruct'
)
AS SELECT
    height, time, position, tx_hash, log_index, token,
    nullIf(t.from_address, '') AS from_address, nullIf(t.to_address, '') AS to_address, amount, item_id,
    (height, tx_hash) IN (SELECT height, hash FROM $db._voids_at(position = (SELECT max(sequence) FROM _commits))) AS voided,
    nullIf(toString(t.call_type), '') AS call_type
FROM $db._transfers_at(position = (SELECT max(sequence) FROM _commits)) AS t
COMMENT 'Token transfers, with mints, burns and wraps. Where transactions spend outputs, the rows of inputs and outputs';

CREATE OR REPLACE VIEW inputs
(
    height        UInt64 COMMENT 'The block',
    time          DateTime64(0, 'UTC') COMMENT 'The block''s time',
    tx_hash       String COMMENT 'Its transaction',
    number        UInt32 COMMENT 'Counts the transaction''s inputs from 0',
    token         String COMMENT 'The token id',
    address       Nullable(String) COMMENT 'Who owned the output that it spends',
    amount        UInt256 COMMENT 'In base units',
    spent_tx_hash String COMMENT 'The transaction that made that output',
    spent_number  UInt32 COMMENT 'That output''s number'
)
AS SELECT
    height, time, tx_hash, assumeNotNull(input_index) AS number, token, nullIf(from_address, '') AS address,
    amount, spent_hash AS spent_tx_hash, assumeNotNull(output_index) AS spent_number
FROM $db._transfers_at(position = (SELECT max(sequence) FROM _commits))
WHERE input_index IS NOT NULL
  AND (height, tx_hash) NOT IN (SELECT height, hash FROM $db._voids_at(position = (SELECT max(sequence) FROM _commits)))
COMMENT 'Inputs whose spent output is known. Empty on chains without outputs';

CREATE OR REPLACE VIEW outputs
(
    height  UInt64 COMMENT 'The block',
    time    DateTime64(0, 'UTC') COMMENT 'The block''s time',
    tx_hash String COMMENT 'Its transaction',
    number  UInt32 COMMENT 'Counts the transaction''s outputs from 0',
    token   String COMMENT 'The token id',
    address Nullable(String) COMMENT 'Its owner. NULL if nobody can spend it',
    amount  UInt256 COMMENT 'In base units'
)
AS SELECT
    height, time, tx_hash, assumeNotNull(output_index) AS number, token, nullIf(to_address, '') AS address, amount
FROM $db._transfers_at(position = (SELECT max(sequence) FROM _commits))
WHERE input_index IS NULL AND output_index IS NOT NULL
  AND (height, tx_hash) NOT IN (SELECT height, hash FROM $db._voids_at(position = (SELECT max(sequence) FROM _commits)))
COMMENT 'Outputs, spent or not. Empty on chains without them';

CREATE OR REPLACE VIEW balance_changes
(
    token      String COMMENT 'The token id',
    address    String COMMENT 'The holder',
    height     UInt64 COMMENT 'The block',
    time       DateTime64(0, 'UTC') COMMENT 'The block''s time',
    delta      Nullable(Int256) COMMENT 'The net change. NULL if not known, or if its size is 2^255 or more',
    balance    Nullable(UInt256) COMMENT 'After the block. NULL if not known: see tokens.coverage',
    delta_sign Int8 COMMENT '1 or -1. 0 if the change is not known',
    delta_size Nullable(UInt256) COMMENT 'The size of the change, in the full range',
    correction Bool COMMENT 'From an audit. It follows the block''s own row, if there is one'
)
AS SELECT
    token, address, height, time,
    if(toInt256(delta_size) < 0, NULL, delta_sign * toInt256(delta_size)) AS delta,
    balance, delta_sign, delta_size, correction
FROM $db._changes_at(position = (SELECT max(sequence) FROM _commits))
COMMENT 'One row for each block, token and address whose balance changed, and one for each correction';

CREATE OR REPLACE VIEW balances
(
    token   String COMMENT 'The token id',
    address String COMMENT 'The holder',
    balance Nullable(UInt256) COMMENT 'In base units. NULL if not known: see tokens.coverage'
)
AS SELECT
    token, address,
    nullIf(bitNot(inverse), 0) AS balance
FROM $db._ranks_at(position = (SELECT max(sequence) FROM _commits))
COMMENT 'Current balances other than zero. Fastest when filtered by token';

CREATE OR REPLACE VIEW address_balances
(
    address String COMMENT 'The holder',
    token   String COMMENT 'The token id',
    balance Nullable(UInt256) COMMENT 'In base units. NULL if not known: see tokens.coverage'
)
AS SELECT
    address, token, balance
FROM $db._holdings_at(position = (SELECT max(sequence) FROM _commits))
WHERE balance IS NULL OR balance != 0
COMMENT 'The rows of balances. Fastest when filtered by address';

CREATE OR REPLACE VIEW tokens
(
    token           String COMMENT 'The token id',
    standard        String COMMENT 'native, erc20, erc721, erc1155, or asa for an Algorand asset',
    contract        Nullable(String) COMMENT 'Its contract',
    name            Nullable(String) COMMENT 'As the contract gives it',
    symbol          Nullable(String) COMMENT 'As the contract gives it. Anyone can choose any symbol',
    decimals        Nullable(UInt32) COMMENT 'NULL if the contract does not tell',
    coverage        String COMMENT 'complete, partial or unreliable',
    coverage_reason Nullable(String) COMMENT 'Why the coverage is not complete',
    holders         Nullable(UInt64) COMMENT 'NULL unless the coverage is complete',
    supply          Nullable(UInt256) COMMENT 'The sum of all balances. NULL unless the coverage is complete',
    known_holders   UInt64 COMMENT 'Addresses with a known balance above zero',
    transfers       Nullable(UInt64) COMMENT 'Since the start height. NULL if its transfers are not listed',
    first_height    UInt64 COMMENT 'Where it was first seen',
    has_balances    Bool COMMENT 'False for a native coin without state diffs'
)
AS SELECT
    token, standard, contract, name, symbol, decimals, coverage, coverage_reason,
    if(coverage = 'complete', known_holders, NULL) AS holders,
    if(coverage = 'complete', known_supply, NULL) AS supply,
    known_holders,
    if(has_transfers, t.transfers, NULL) AS transfers,
    first_height, has_balances
FROM $db._tokens_at(position = (SELECT max(sequence) FROM _commits)) AS t
COMMENT 'Tokens with their current totals';

CREATE OR REPLACE VIEW token_days
(
    token     String COMMENT 'The token id',
    day       Date32 COMMENT 'In UTC',
    transfers Nullable(UInt64) COMMENT 'NULL if its transfers are not listed',
    volume    Nullable(UInt256) COMMENT 'The sum of their amounts. NULL too if above 2^256-1',
    holders   Nullable(UInt64) COMMENT 'At the end of the day. NULL unless the coverage was complete'
)
AS SELECT
    token, day, transfers, volume, holders
FROM $db._token_days_at(position = (SELECT max(sequence) FROM _commits))
COMMENT 'One row for each token and UTC day on which it moved';

CREATE OR REPLACE VIEW balances_at AS
SELECT {token:String} AS token, address, last_balance AS balance
FROM $db._balances_at(
    token = {token:String},
    height = {height:UInt64},
    position = (
        SELECT max(sequence)
            + throwIf(
                count(indexed_height) = 0 OR {height:UInt64} > max(indexed_height),
                'This height is not indexed yet: see status.indexed_height')
            + throwIf(
                {height:UInt64} < max(start_height),
                'This height lies before the start: see status.start_height')
            + throwIf(
                (SELECT countIf(has_balances) FROM tokens WHERE token = {token:String}) = 0,
                'No balances are indexed for this token id: see the tokens view for the spelling')
        FROM status))
COMMENT 'balances_at(token = ..., height = ...): the balances other than zero after a past block';

CREATE OR REPLACE VIEW locked_balances
(
    token    String COMMENT 'The token id',
    address  String COMMENT 'The holder',
    balance  Nullable(UInt256) COMMENT 'In base units: the sum of the next two',
    locked   UInt256 COMMENT 'The part that cannot be spent yet',
    unlocked Nullable(UInt256) COMMENT 'The rest'
)
AS SELECT
    toString(b.token) AS token, b.address AS address, balance, locked, toUInt256(balance - locked) AS unlocked
FROM (SELECT token, address, nullIf(bitNot(inverse), 0) AS balance FROM $db._ranks_at(position = (SELECT max(sequence) FROM _commits))) AS b
LEFT JOIN $db._locked_at(height = (SELECT ifNull(max(indexed_height), 0) FROM status)) AS l
    ON b.token = l.token AND b.address = l.address
WHERE (SELECT count() FROM (SELECT 1 FROM _locked LIMIT 1)) > 0
COMMENT 'The rows of balances with their locked and unlocked parts. Empty on chains whose locks are not indexed';

CREATE OR REPLACE VIEW locked_changes
(
    token    String COMMENT 'The token id',
    address  String COMMENT 'The holder',
    height   UInt64 COMMENT 'The block',
    time     DateTime64(0, 'UTC') COMMENT 'The block''s time',
    previous UInt256 COMMENT 'The locked part of the balance before the block',
    locked   UInt256 COMMENT 'That after it'
)
AS SELECT
    token, address, height, time, previous, locked
FROM _locked FINAL
WHERE sequence <= (SELECT max(sequence) FROM _commits) AND previous != locked
COMMENT 'One row for each block, token and address whose locked amount changed';

CREATE OR REPLACE VIEW locked_balances_at AS
SELECT b.token AS token, b.address AS address, balance, locked, toUInt256(balance - locked) AS unlocked
FROM $db.balances_at(token = {token:String}, height = {height:UInt64}) AS b
LEFT JOIN (SELECT address, locked FROM $db._locked_at(height = {height:UInt64}) WHERE token = {token:String}) AS l
    ON b.address = l.address
WHERE (SELECT count() FROM (SELECT 1 FROM _locked LIMIT 1)) > 0
COMMENT 'locked_balances_at(token = ..., height = ...): the rows of balances_at with their locked and unlocked parts';

CREATE OR REPLACE VIEW height_at AS
WITH parseDateTime64BestEffort(toString({time:String}), 3, 'UTC') AS wanted
SELECT maxIf(b.height, b.time <= wanted)
    + throwIf(countIf(b.time <= wanted) = 0, 'This time lies before the first indexed block')
    + throwIf(max(b.time) < wanted, 'This time lies past the last indexed block') AS height
FROM blocks AS b
COMMENT 'height_at(time = ...): the last block in blocks at or before a time';
