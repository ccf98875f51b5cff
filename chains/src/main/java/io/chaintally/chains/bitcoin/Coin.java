package io.chaintally.chains.bitcoin;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What tells one chain of the family from another: its coin and how it spells addresses.
 *
 * @param p2pkh the version byte of a Base58 address for a key's hash
 * @param p2sh the same for a script's hash
 * @param oldP2sh one that is read too, and never written
 * @param bech32 the prefix of SegWit addresses, on a chain that has them
 * @param cashAddr the prefix of CashAddr addresses, which are then the canonical ones
 */
public record Coin(
    String name,
    String symbol,
    int p2pkh,
    int p2sh,
    @Nullable Integer oldP2sh,
    @Nullable String bech32,
    @Nullable String cashAddr) {
  public static final int DECIMALS = 8;

  /** Null if the settings are not those of a network of this family that has started. */
  public static @Nullable Coin storedIn(Map<String, String> settings) {
    String name = settings.get("coinName");
    String oldP2sh = settings.get("oldP2sh");
    return name == null
        ? null
        : new Coin(
            name,
            requireNonNull(settings.get("coinSymbol")),
            Integer.parseInt(requireNonNull(settings.get("p2pkh"))),
            Integer.parseInt(requireNonNull(settings.get("p2sh"))),
            oldP2sh == null ? null : Integer.valueOf(oldP2sh),
            settings.get("bech32"),
            settings.get("cashAddr"));
  }

  public Map<String, String> toSettings() {
    Map<String, String> settings = new TreeMap<>(Map.of("coinName", name, "coinSymbol", symbol));
    settings.put("p2pkh", Integer.toString(p2pkh));
    settings.put("p2sh", Integer.toString(p2sh));
    Optional.ofNullable(oldP2sh).ifPresent(old -> settings.put("oldP2sh", old.toString()));
    Optional.ofNullable(bech32).ifPresent(prefix -> settings.put("bech32", prefix));
    Optional.ofNullable(cashAddr).ifPresent(prefix -> settings.put("cashAddr", prefix));
    return settings;
  }

  /**
   * An amount of whole coins, in base units.
   *
   * @throws IllegalArgumentException if it is negative, absurdly large or has a ninth decimal
   */
  public static BigInteger baseUnits(BigDecimal coins) {
    BigDecimal exact = coins.stripTrailingZeros();
    if (exact.signum() < 0 || exact.scale() > DECIMALS || exact.scale() < -20) {
      throw new IllegalArgumentException(coins + " is no amount of at most 8 decimals");
    }
    return exact.movePointRight(DECIMALS).toBigIntegerExact();
  }
}
