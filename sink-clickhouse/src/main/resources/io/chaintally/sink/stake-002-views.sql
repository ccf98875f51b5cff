-- The last round is an argument for the same reason as a position is: it is read first.

CREATE OR REPLACE VIEW _voting_rounds AS
SELECT if(max(start_height) = 0, 0, max(start_height) + 320) AS first,
    ifNull(toInt64(max(indexed_height)) + 320, -1) AS last
FROM status;

CREATE OR REPLACE VIEW _snapshot_rounds AS
SELECT v.last + throwIf(
    v.last > (SELECT max(through) FROM _stake_derived WHERE name = 'snapshots'),
    'These rows are turned off or still being built: see the setting stake.snapshots') AS last
FROM _voting_rounds AS v;

CREATE OR REPLACE VIEW _aggregated_rounds AS
SELECT v.last + throwIf(
    v.last > (SELECT max(through) FROM _stake_derived WHERE name = 'aggregates'),
    'These rows are turned off or still being built: see the setting stake.aggregates') AS last
FROM _voting_rounds AS v;

-- Every account that was online, or stopped, since the last full list before a round.
CREATE OR REPLACE VIEW _stake_in AS
SELECT address, state.1 AS stake, state.2 AS online, state.3 AS balance, state.4 AS rewards_base,
    state.5 AS vote_first, state.6 AS vote_last
FROM (
    SELECT toString(s.address) AS address,
        argMax((s.stake, s.online, s.balance, s.rewards_base, s.vote_first, s.vote_last), s.round) AS state
    FROM _stake_by_round AS s
    WHERE s.round BETWEEN intDiv({round:UInt64}, 1000) * 1000 AND {round:UInt64}
    GROUP BY s.address);

-- The rounds from `first` to `last`, cut for each account into spans of one stake.
CREATE OR REPLACE VIEW _stake_spans AS
SELECT address, held, start, stopped,
    leadInFrame(start, 1, toUInt64({last:UInt64} + 1)) OVER (
        PARTITION BY address ORDER BY start ROWS BETWEEN CURRENT ROW AND 1 FOLLOWING) AS end
FROM (
    SELECT address, greatest(round, {first:UInt64}) AS start, argMax(stake, round) AS held,
        max(round >= {first:UInt64} AND stake = 0 AND ifNull(previous, 0) > 0) AS stopped
    FROM _stake_by_round
    WHERE round BETWEEN intDiv({first:UInt64}, 1000) * 1000 AND {last:UInt64}
    GROUP BY address, start);

CREATE OR REPLACE VIEW _stake_rounds_through AS
SELECT * FROM _stake_rounds FINAL WHERE round <= {last:Int64};

CREATE OR REPLACE VIEW _stake_changes_through AS
SELECT * FROM _stake_by_address FINAL WHERE round <= {last:Int64};

CREATE OR REPLACE VIEW _stake_snapshots_through AS
SELECT toString(s.addr) AS addr, round, microAlgos, if(microAlgos = 0, 0, microAlgos / total) AS stakeFraction
FROM _stake_snapshots AS s WHERE round <= {last:Int64}
UNION ALL
SELECT 'total', round, total, 1. FROM _stake_rounds FINAL WHERE changed AND round <= {last:Int64};

CREATE OR REPLACE VIEW _stake_ag10_through AS
SELECT * FROM _stake_ag10
WHERE round + (SELECT max(bin) FROM _stake_derived WHERE name = 'aggregates') - 1 <= {last:Int64};

CREATE OR REPLACE VIEW _stake_ag1k_through AS
SELECT addr, round, ts, rounds AS rndsOnline, toFloat64(share) / exp2(104) AS sfSum
FROM _stake_ag1k FINAL WHERE round <= {last:Int64};

CREATE OR REPLACE VIEW _stake_ag100k_through AS
SELECT addr, round, ts, rounds AS rndsOnline, toFloat64(share) / exp2(104) AS sfSum
FROM _stake_ag100k FINAL WHERE round <= {last:Int64};

-- What analysts query.

CREATE OR REPLACE VIEW stake_rounds
(
    round    UInt64 COMMENT 'The voting round',
    total    Int64 COMMENT 'The protocol''s total in microAlgos, which can include keys that cannot vote',
    accounts UInt32 COMMENT 'How many accounts can vote'
)
AS SELECT round, total, accounts FROM $db._stake_rounds_through(last = (SELECT last FROM _voting_rounds))
COMMENT 'Every voting round that is known: up to 320 past the indexed height';

CREATE OR REPLACE VIEW stake_changes
(
    address  String COMMENT 'The account',
    round    UInt64 COMMENT 'The voting round from which this holds',
    stake    Int64 COMMENT 'In microAlgos, with pending rewards. 0 once it stops voting',
    previous Nullable(Int64) COMMENT 'In the round before. NULL in the first round that is known'
)
AS SELECT address, round, stake, previous
FROM $db._stake_changes_through(last = (SELECT last FROM _voting_rounds))
COMMENT 'One row for each change of an account''s stake';

CREATE OR REPLACE VIEW stake_at AS
SELECT address, stake,
    stake / (SELECT max(total) FROM _stake_rounds AS r WHERE r.round = {round:UInt64}) AS fraction,
    vote_first, vote_last,
    address AS addr, stake AS microAlgos, fraction AS stakeFraction
FROM $db._stake_in(round = (
    SELECT {round:UInt64} + throwIf(
        {round:UInt64} NOT BETWEEN first AND last,
        'The stake of this round is not known: see min(round) and max(round) in stake_rounds')
    FROM _voting_rounds))
WHERE stake > 0
COMMENT 'stake_at(round = ...): the accounts that can vote in a round';

CREATE OR REPLACE VIEW online_stake
(
    addr          String COMMENT 'The account, or total',
    round         UInt64 COMMENT 'A voting round in which some stake changes',
    microAlgos    Int64 COMMENT 'With pending rewards. 0 in the round in which it stops voting',
    stakeFraction Float64 COMMENT 'Of the total'
)
AS SELECT * FROM $db._stake_snapshots_through(last = (SELECT last FROM _snapshot_rounds))
COMMENT 'Every voting account, in each round in which stake changes';

CREATE OR REPLACE VIEW online_stake_ag10
(
    addr       String COMMENT 'The account',
    round      UInt64 COMMENT 'The first voting round of the bin',
    ts         DateTime('UTC') COMMENT 'Of the block that closed its first small bin. For expiry only',
    rndsOnline Int64 COMMENT 'Rounds in which it could vote',
    sfSum      Float64 COMMENT 'The sum of its stake fractions: the blocks that it can expect to propose'
)
AS SELECT addr, round, ts, rndsOnline, sfSum
FROM $db._stake_ag10_through(last = (SELECT last FROM _aggregated_rounds))
COMMENT 'Each account in each finished bin: 10 voting rounds, unless set otherwise';

CREATE OR REPLACE VIEW online_stake_ag1k
(
    addr       String COMMENT 'The account',
    round      UInt64 COMMENT 'The first voting round of the bin',
    ts         DateTime('UTC') COMMENT 'Of the block that closed its first small bin. For expiry only',
    rndsOnline Int64 COMMENT 'Rounds in which it could vote',
    sfSum      Float64 COMMENT 'The sum of its stake fractions: the blocks that it can expect to propose'
)
AS SELECT addr, round, ts, rndsOnline, sfSum
FROM $db._stake_ag1k_through(last = (SELECT last FROM _aggregated_rounds))
COMMENT 'Each account in each 1,000 voting rounds. The last bin grows with each small one';

CREATE OR REPLACE VIEW online_stake_ag100k
(
    addr       String COMMENT 'The account',
    round      UInt64 COMMENT 'The first voting round of the bin',
    ts         DateTime('UTC') COMMENT 'Of the block that closed its first small bin. For expiry only',
    rndsOnline Int64 COMMENT 'Rounds in which it could vote',
    sfSum      Float64 COMMENT 'The sum of its stake fractions: the blocks that it can expect to propose'
)
AS SELECT addr, round, ts, rndsOnline, sfSum
FROM $db._stake_ag100k_through(last = (SELECT last FROM _aggregated_rounds))
COMMENT 'Each account in each 100,000 voting rounds. The last bin grows with each small one';

CREATE OR REPLACE VIEW online_stake_totals
(
    round    UInt64 COMMENT 'The first voting round of the bin, which the other columns describe',
    ts       DateTime('UTC') COMMENT 'Of the block that governs that round',
    stake    Int64 COMMENT 'The total in microAlgos',
    maxStake Int64 COMMENT 'The largest account''s',
    stakeRwd Int64 COMMENT 'Of the accounts with 30,000 to 70,000,000 ALGO',
    onl      UInt32 COMMENT 'How many accounts can vote',
    onlRwd   UInt32 COMMENT 'How many of them have 30,000 to 70,000,000 ALGO'
)
AS SELECT round, time AS ts, total AS stake, largest AS maxStake, payout_stake AS stakeRwd,
    accounts AS onl, payout_accounts AS onlRwd
FROM $db._stake_rounds_through(last = (SELECT last FROM _voting_rounds))
WHERE round % (SELECT greatest(max(bin), 1) FROM _stake_derived WHERE name = 'aggregates') = 0
COMMENT 'The totals at the start of each bin';
