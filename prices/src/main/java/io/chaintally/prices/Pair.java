package io.chaintally.prices;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** An asset and the currency that it is priced in. Both are names of the user's choice. */
public record Pair(String asset, String currency) {
  private static final Pattern NAME = Pattern.compile("[A-Z0-9]([A-Z0-9._-]{0,30}[A-Z0-9])?");

  /** Takes the names in any letter case, and throws {@link IllegalArgumentException} for others. */
  public Pair {
    asset = name(asset);
    currency = name(currency);
  }

  static String name(String text) {
    String name = text.strip().toUpperCase(Locale.ROOT);
    checkArgument(
        NAME.matcher(name).matches(),
        "a name is up to 32 letters and digits, with dots, hyphens or underscores between them");
    return name;
  }

  /** Reads text such as BTC/EUR. */
  public static Pair parse(String text) {
    List<String> names = Splitter.on('/').splitToList(text);
    checkArgument(names.size() == 2, "expected an asset and a currency, such as BTC/EUR");
    return new Pair(names.get(0), names.get(1));
  }

  @Override
  public String toString() {
    return asset + "/" + currency;
  }
}
