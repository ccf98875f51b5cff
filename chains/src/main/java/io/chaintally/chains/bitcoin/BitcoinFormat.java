package io.chaintally.chains.bitcoin;

import com.google.common.base.Ascii;
import io.chaintally.chains.ChainFormat;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Addresses as one chain of the Bitcoin family spells them. It has no token but its coin. */
public final class BitcoinFormat implements ChainFormat {
  public static final String NAME = "bitcoin";

  private static final Pattern HASH = Pattern.compile("[0-9a-f]{64}");

  private final Supplier<Optional<Coin>> coin;

  public BitcoinFormat(Coin coin) {
    this(() -> Optional.of(coin));
  }

  /** For a new network, whose coin is not known until a node has answered. */
  public BitcoinFormat(Supplier<Optional<Coin>> coin) {
    this.coin = coin;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String address(String text) {
    Coin known =
        coin.get()
            .orElseThrow(
                () -> new IllegalArgumentException("no node has told yet which chain this is"));
    return new Owners(known).canonical(text.strip());
  }

  @Override
  public String token(String text) {
    if (!Ascii.equalsIgnoreCase(text.strip(), NATIVE)) {
      throw new IllegalArgumentException("expected native, the only token of this chain");
    }
    return NATIVE;
  }

  @Override
  public String hash(String text) {
    String hash = Ascii.toLowerCase(text.strip());
    if (!HASH.matcher(hash).matches()) {
      throw new IllegalArgumentException("expected 64 hex digits");
    }
    return hash;
  }

  @Override
  public Map<String, String> parameters() {
    return coin.get().map(Coin::toSettings).orElse(Map.of());
  }

  @Override
  public boolean hasOutputs() {
    return true;
  }
}
