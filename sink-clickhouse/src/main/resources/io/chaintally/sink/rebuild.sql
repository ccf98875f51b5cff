-- Current state at a position, from the facts alone. A key's version begins at the frame that wrote
-- it last: one that still counts, or the revert of one that does not.
-- $facts(table) stands for a table's rows up to the position, each with `counts` and `written`.

INSERT INTO _new_holdings (since, until, opened, token, address, balance)
SELECT max(written), 18446744073709551615, true, token, address, argMaxIf(tuple(balance), sequence, counts).1
FROM $facts(_changes)
GROUP BY token, address
HAVING max(counts);

INSERT INTO _new_ranks (since, until, opened, token, address, inverse)
SELECT since, until, opened, token, address, bitNot(ifNull(balance, toUInt256(0)))
FROM _new_holdings
WHERE balance IS NULL OR balance != 0;

INSERT INTO _new_tokens
SELECT since, 18446744073709551615, true, t.token, untuple(description), untuple(totals)
FROM (
    SELECT toString(h.token) AS token, max(written) AS since,
           argMaxIf((known_holders, known_supply, transfers), sequence, counts) AS totals
    FROM $facts(_token_history) AS h
    GROUP BY h.token
    HAVING max(counts)) AS t
JOIN (
    SELECT token, argMaxIf(
        (standard, contract, name, symbol, decimals, has_balances, has_transfers, first_height, coverage, coverage_reason),
        sequence, counts) AS description
    FROM $facts(_descriptions)
    GROUP BY token) AS d ON t.token = d.token
SETTINGS join_algorithm = 'full_sorting_merge';

INSERT INTO _new_token_days
SELECT max(written), 18446744073709551615, true, token, day,
       untuple(argMaxIf((day_transfers, day_volume, day_holders), sequence, counts))
FROM $facts(_token_history)
GROUP BY token, day
HAVING max(counts);
