package io.chaintally.ingest.cosmos;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chaintally.chains.Labels;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A token's names. Anyone who creates a token can write anything here. */
record Description(@Nullable String name, @Nullable String symbol, @Nullable Integer decimals) {
  static final Description NONE = new Description(null, null, null);

  private static final int MAX_DECIMALS = 77;

  static Description of(String name, String symbol, long decimals) {
    boolean scaled = decimals >= 0 && decimals <= MAX_DECIMALS;
    // A symbol names whole tokens, and would mislead beside an amount in base units.
    return new Description(
        label(name), scaled ? label(symbol) : null, scaled ? (int) decimals : null);
  }

  /** From the bank's metadata, whose display unit gives the decimals. */
  static Description ofDenom(
      String name, String symbol, String display, Map<String, Long> exponents) {
    long decimals = exponents.getOrDefault(display, -1L);
    String shown = decimals == 0 || symbol.isEmpty() ? display : symbol;
    return of(name.isEmpty() ? shown : name, shown, decimals);
  }

  private static @Nullable String label(String text) {
    return Labels.fromBytes(text.getBytes(UTF_8));
  }
}
