-- Every voting account in each round from `first` to `last` in which stake changes.
-- An account that stops has a span of zero stake, of which only the first round is kept.
INSERT INTO _stake_snapshots
WITH (
    SELECT (groupArray(changed), groupArray(total))
    FROM (SELECT changed, total FROM _stake_rounds FINAL
          WHERE round BETWEEN {first:UInt64} AND {last:UInt64} ORDER BY round)
) AS rounds
SELECT address, round, held, rounds.2[round - {first:UInt64} + 1]
FROM (SELECT * FROM _stake_spans(first = {first:UInt64}, last = {last:UInt64}) ORDER BY address, start)
ARRAY JOIN range(start, if(held > 0, end, start + stopped)) AS round
WHERE rounds.1[round - {first:UInt64} + 1]
SETTINGS max_block_size = 1024, max_threads = 1
