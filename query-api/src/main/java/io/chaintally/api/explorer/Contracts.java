package io.chaintally.api.explorer;

import com.google.common.collect.Lists;
import io.chaintally.api.Database;
import io.chaintally.api.Reading;
import io.chaintally.api.Row;
import io.chaintally.chains.ChainFormat;
import io.chaintally.schemas.Lookup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tells contracts from accounts with a key, and never guesses. An account that delegates to code
 * (EIP-7702) has a key.
 */
public final class Contracts {
  /**
   * A log proves nothing, since an account that delegates can emit one. A signature holds for all
   * heights, and a creation from its block on.
   */
  private static final String EVIDENCE =
      """
      SELECT DISTINCT from_address, type,
          if(height <= {height:UInt64} AND ifNull(success, true), created_contract, NULL) AS created
      FROM _transactions_at(position = {position:UInt64})
      WHERE height IN (
              SELECT max(height) FROM _lookups_at(position = {position:UInt64})
              WHERE (key IN {senders:Array(UInt64)} AND tag = %2$d) OR key IN {creations:Array(UInt64)}
              GROUP BY key)
          AND (from_address IN %1$s OR created_contract IN %1$s)
      """
          .formatted(Database.KEYS, Lookup.SENT);

  private Contracts() {}

  public static boolean isContract(ChainFormat format, String code) {
    return !code.equals("0x") && format.delegate(code) == null;
  }

  /**
   * Whether each address is a contract after a block, for those where the index proves it.
   *
   * @param addresses at most 1,000
   */
  public static Map<String, Boolean> proven(Reading reading, List<String> addresses, long height) {
    Map<String, Boolean> proven = new HashMap<>();
    if (addresses.isEmpty() || !reading.network().scope().isFull()) {
      return proven;
    }
    Map<String, Object> values =
        Map.of(
            "height", height,
            "keys", String.join(" ", addresses),
            "senders", prefixes(Lookup.PARTY, addresses),
            "creations", prefixes(Lookup.CREATED_CONTRACT, addresses));
    for (Row row : reading.rows(EVIDENCE, values)) {
      String created = row.textOrNull("created");
      if (created != null) {
        proven.put(created, true);
      }
      if (reading.network().format().provesNoContract(row.textOrNull("type"))) {
        proven.putIfAbsent(row.text("from_address"), false);
      }
    }
    proven.keySet().retainAll(Set.copyOf(addresses));
    return proven;
  }

  /** Enough here, since the transactions that they lead to are compared. */
  private static String prefixes(Lookup kind, List<String> addresses) {
    return Lists.transform(addresses, address -> kind.key(address).prefix()).toString();
  }
}
