-- A year of blocks after the genesis block, and what points need of one token. A statement that
-- names `step` runs once for each change of a holder.

INSERT INTO _blocks (height, sequence, time, hash)
WITH $formulas
SELECT number + 1 AS h, h + 1000, time_of(h), toString(h) FROM numbers({blocks:UInt64});

INSERT INTO _changes (height, sequence, time, token, address, delta_sign, delta_size, balance)
WITH $formulas, balance_of(number, {step:UInt64}) AS b,
    b - if({step:UInt64} = 0, 0, balance_of(number, {step:UInt64} - 1)) AS delta
SELECT height_of(number, {step:UInt64}) AS h, h + 1000, time_of(h), {token:String}, address_of(number),
    sign(delta), abs(delta), toUInt256(b)
FROM numbers({holders:UInt64});

INSERT INTO _token_history (height, sequence, token, known_supply)
WITH (SELECT toInt256(ifNull(argMax(known_supply, height), 0)) FROM _token_history WHERE token = {token:String}) AS before
SELECT height, height + 1000, {token:String}, toUInt256(before + sum(growth) OVER (ORDER BY height))
FROM (SELECT height, sum(delta_sign * toInt256(delta_size)) AS growth FROM _changes
      WHERE token = {token:String} AND intDiv(height - 1, {stride:UInt64}) = {step:UInt64} GROUP BY height);

-- As after a long time: the last day's changes lie among all the others.
OPTIMIZE TABLE _changes FINAL;

INSERT INTO _tokens (since, until, opened, token, standard, decimals, has_balances, first_height, coverage)
SELECT 1001, 18446744073709551615, true, {token:String}, 'erc20', 18, true, 1, 'complete';

INSERT INTO _commits (sequence, epoch, chain, start_height, height, head_height, final_height)
SELECT {blocks:UInt64} + 1000, 1, 'evm', 0, {blocks:UInt64}, {blocks:UInt64}, {blocks:UInt64};
