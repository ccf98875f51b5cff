-- The rows that the sink would have left for HugeToken. A statement that names `after` runs for one
-- slice of the blocks at a time, and makes a part such as merging those blocks' batches gives.

INSERT INTO _changes (height, sequence, time, token, address, delta_sign, delta_size, balance)
WITH $formulas
SELECT minted(number) AS h, frames[h + 1], times[h + 1], {token:String}, address_of(number),
    1, amount(units(number, 0)) AS b, b
FROM numbers({holders:UInt64})
WHERE h > {after:UInt64} AND h <= {through:UInt64};

INSERT INTO _holdings (since, until, opened, token, address, balance)
WITH $formulas
SELECT frames[minted(number) + 1], 18446744073709551615, true, {token:String}, address_of(number),
    amount(units(number, 0))
FROM numbers({holders:UInt64})
WHERE minted(number) > {after:UInt64} AND minted(number) <= {through:UInt64};

INSERT INTO _changes (height, sequence, time, token, address, delta_sign, delta_size, balance, replaces)
WITH $formulas, number % {whales:UInt64} AS i, {after:UInt64} + 1 + intDiv(number, {whales:UInt64}) AS step,
    toInt64(units(i, step)) - toInt64(units(i, step - 1)) AS delta
SELECT {steps:UInt64} + step AS h, frames[h + 1], times[h + 1], {token:String}, address_of(i),
    sign(delta), amount(abs(delta)), amount(units(i, step)), written(i, step - 1)
FROM numbers({whales:UInt64} * toUInt64({through:UInt64} - {after:UInt64}));

INSERT INTO _holdings (since, until, opened, token, address, balance)
WITH $formulas, number % {whales:UInt64} AS i, {after:UInt64} + intDiv(number, {whales:UInt64}) AS step
SELECT written(i, step), if(step = {through:UInt64}, 18446744073709551615, written(i, step + 1)),
    step > {after:UInt64}, {token:String}, address_of(i), amount(units(i, step))
FROM numbers({whales:UInt64} * toUInt64({through:UInt64} - {after:UInt64} + 1));

INSERT INTO _token_history (height, sequence, token, known_holders, known_supply)
SELECT height, sequence, {token:String}, sum(newcomers) OVER so_far, toUInt256(sum(growth) OVER so_far)
FROM (SELECT height, sequence, countIf(replaces = 0) AS newcomers, sum(delta_sign * toInt256(delta_size)) AS growth
      FROM _changes WHERE token = {token:String} GROUP BY height, sequence)
WINDOW so_far AS (ORDER BY height);

INSERT INTO _tokens (since, until, opened, token, standard, has_balances, first_height, coverage, known_holders, known_supply)
SELECT sequence, 18446744073709551615, true, token, 'erc20', true, 1, 'complete', known_holders, known_supply
FROM _token_history WHERE token = {token:String} ORDER BY height DESC LIMIT 1;
