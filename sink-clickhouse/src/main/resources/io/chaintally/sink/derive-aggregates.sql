-- Each account's finished bins in one thousand rounds, from `first` to `last`.
-- Its share of some rounds is its stake times the sum of their 2^104 / total.
INSERT INTO _stake_bins
WITH (
    SELECT (
        min(round),
        arrayCumSum(arrayPushFront(groupArray(unit), toUInt128(0))),
        groupArray(time))
    FROM (SELECT round, time, intDivOrZero(bitShiftLeft(toUInt128(1), 104), toUInt128(total)) AS unit
          FROM _stake_rounds FINAL
          WHERE round BETWEEN {first:UInt64} AND {last:UInt64} ORDER BY round)
) AS known
SELECT address, {first:UInt64}, {last:UInt64}, {new_from:UInt64},
    bins, times, counts, shares, before.ts, before.rounds, before.share
FROM (
    SELECT address, groupArray(bin) AS bins, groupArray(known.3[bin + {bin:UInt64} - known.1]) AS times,
        groupArray(count) AS counts, groupArray(share) AS shares
    FROM (
        SELECT address, bin,
            sum((least(end, bin + {bin:UInt64}) AS high) - (greatest(start, bin) AS low)) AS count,
            sum(toUInt128(held) * toUInt128(known.2[high - known.1 + 1] - known.2[low - known.1 + 1])) AS share
        FROM _stake_spans(first = {first:UInt64}, last = {last:UInt64})
        ARRAY JOIN range(intDiv(start, {bin:UInt64}) * {bin:UInt64}, end, {bin:UInt64}) AS bin
        WHERE held > 0
        GROUP BY address, bin
        ORDER BY bin)
    GROUP BY address) AS now
LEFT JOIN (
    SELECT addr, toNullable(a.ts) AS ts,
        if(through < {first:UInt64}, a.rounds, earlier_rounds) AS rounds,
        if(through < {first:UInt64}, a.share, earlier_share) AS share
    FROM _stake_ag100k AS a FINAL
    WHERE round = intDiv({first:UInt64}, 100000) * 100000) AS before ON now.address = before.addr
ORDER BY address
SETTINGS max_threads = 1
