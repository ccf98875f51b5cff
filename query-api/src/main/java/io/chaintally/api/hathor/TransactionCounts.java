package io.chaintally.api.hathor;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.chaintally.api.Reading;
import io.chaintally.chains.ChainFormat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How many vertices that count have moved each token. A voiding counts as -1 at its own step, so
 * the sums of past steps never change, and those of HTR, which has millions, are read only once.
 */
final class TransactionCounts {
  private static final long STRETCH = 250_000;

  private static final String SQL =
      """
      SELECT token, sum(if(
          (height, tx_hash) IN (
              SELECT height, hash FROM _voids_at(position = {position:UInt64}) WHERE reversal),
          -1, 1)) AS count
      FROM (
          SELECT DISTINCT toString(t.token) AS token, height, tx_hash FROM _transfers AS t
          WHERE t.token IN splitByChar(' ', {tokens:String}) AND height BETWEEN {first:UInt64} AND {last:UInt64})
      GROUP BY token
      """;

  private record Stretch(String network, long epoch, long first) {}

  private final Cache<Stretch, Long> ofHtr = Caffeine.newBuilder().maximumSize(10_000).build();

  /** A token that none has moved is left out. */
  Map<String, Long> of(Reading reading, List<String> tokens) {
    long last = reading.indexedHeight();
    List<String> custom = tokens.stream().filter(id -> !id.equals(ChainFormat.NATIVE)).toList();
    Map<String, Long> counts = read(reading, custom, 0, last);
    if (custom.size() < tokens.size()) {
      long open = last - last % STRETCH;
      long count = readHtr(reading, open, last);
      for (long first = 0; first < open; first += STRETCH) {
        count +=
            ofHtr.get(
                new Stretch(reading.network().name(), reading.commit().epoch(), first),
                whole -> readHtr(reading, whole.first(), whole.first() + STRETCH - 1));
      }
      counts.put(ChainFormat.NATIVE, count);
    }
    return counts;
  }

  private static long readHtr(Reading reading, long first, long last) {
    return read(reading, List.of(ChainFormat.NATIVE), first, last)
        .getOrDefault(ChainFormat.NATIVE, 0L);
  }

  private static Map<String, Long> read(
      Reading reading, List<String> tokens, long first, long last) {
    Map<String, Long> counts = new HashMap<>();
    reading
        .rows(SQL, Map.of("tokens", String.join(" ", tokens), "first", first, "last", last))
        .forEach(row -> counts.put(row.text("token"), row.number("count")));
    return counts;
  }
}
