package io.chaintally.chains.bitcoin;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The chains that need no parameters. */
public enum KnownCoin {
  BITCOIN(new Coin("Bitcoin", "BTC", 0, 5, null, "bc", null)),
  /** Testnet 3, testnet 4 and every signet. */
  BITCOIN_TESTNET(new Coin("Bitcoin testnet", "tBTC", 111, 196, null, "tb", null)),
  BITCOIN_REGTEST(new Coin("Bitcoin regtest", "rBTC", 111, 196, null, "bcrt", null)),
  BITCOIN_CASH(new Coin("Bitcoin Cash", "BCH", 0, 5, null, null, "bitcoincash")),
  BITCOIN_CASH_TESTNET(new Coin("Bitcoin Cash testnet", "tBCH", 111, 196, null, null, "bchtest")),
  BITCOIN_CASH_REGTEST(new Coin("Bitcoin Cash regtest", "rBCH", 111, 196, null, null, "bchreg")),
  LITECOIN(new Coin("Litecoin", "LTC", 48, 50, 5, "ltc", null)),
  LITECOIN_TESTNET(new Coin("Litecoin testnet", "tLTC", 111, 58, 196, "tltc", null)),
  LITECOIN_REGTEST(new Coin("Litecoin regtest", "rLTC", 111, 58, 196, "rltc", null)),
  DOGECOIN(new Coin("Dogecoin", "DOGE", 30, 22, null, null, null));

  @SuppressWarnings("ImmutableEnumChecker") // A record of strings and numbers.
  private final Coin coin;

  KnownCoin(Coin coin) {
    this.coin = coin;
  }

  /** By its name or its symbol, in any letter case. */
  public static Optional<KnownCoin> named(String name) {
    return Stream.of(values())
        .filter(
            each ->
                name.equalsIgnoreCase(each.toString()) || name.equalsIgnoreCase(each.coin.symbol()))
        .findFirst();
  }

  public Coin coin() {
    return coin;
  }

  /** As in {@code --coin}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
