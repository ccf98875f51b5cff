package io.chaintally.api;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts of some balances that cannot be spent yet, after one block. */
public final class Locked {
  private static final String SQL =
      """
      SELECT token, address, locked FROM _locked_at(height = {height:UInt64})
      WHERE token IN splitByChar(' ', {tokens:String}) AND address IN splitByChar(' ', {addresses:String})
      """;

  /** By token and address. Null on a chain without locks. */
  private final @Nullable Map<List<String>, String> amounts;

  private Locked(@Nullable Map<List<String>, String> amounts) {
    this.amounts = amounts;
  }

  /** Asks nothing on a chain without locks. */
  public static Locked of(
      Reading reading, long height, Collection<String> tokens, Collection<String> addresses) {
    if (!reading.network().format().hasLocks()) {
      return new Locked(null);
    }
    Map<String, Object> values =
        Map.of(
            "height", height,
            "tokens", String.join(" ", tokens),
            "addresses", String.join(" ", addresses));
    Map<List<String>, String> amounts = new HashMap<>();
    for (Row row : reading.rows(SQL, values)) {
      amounts.put(
          List.of(row.text("token"), row.text("address")), requireNonNull(row.amount("locked")));
    }
    return new Locked(amounts);
  }

  /** Null on a chain without locks. */
  public @Nullable String locked(String token, String address) {
    return amounts == null ? null : amounts.getOrDefault(List.of(token, address), "0");
  }

  /** Null too if the balance is not known. */
  public @Nullable String unlocked(String token, String address, @Nullable String balance) {
    String locked = locked(token, address);
    return locked == null || balance == null
        ? null
        : new BigInteger(balance).subtract(new BigInteger(locked)).toString();
  }
}
