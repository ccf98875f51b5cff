package io.chaintally.chains.cosmos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.Arrays;
import java.util.Locale;
import org.bitcoinj.base.Bech32;
import org.bitcoinj.base.exceptions.AddressFormatException;
import org.jspecify.annotations.Nullable;

/** Bech32 addresses, whose canonical form is lower case. */
public final class Addresses {
  private static final int MODULE_BYTES = 20;

  private Addresses() {}

  /** Null unless the text is an address, of any chain. */
  public static @Nullable String canonical(String text) {
    try {
      Bech32.Bech32Data decoded = Bech32.decode(text);
      return decoded.encoding == Bech32.Encoding.BECH32 && bytes(text).length > 0
          ? text.toLowerCase(Locale.ROOT)
          : null;
    } catch (AddressFormatException e) {
      return null;
    }
  }

  public static String prefixOf(String address) {
    return address.substring(0, address.lastIndexOf('1')).toLowerCase(Locale.ROOT);
  }

  /** The same bytes, as another chain spells them. */
  public static String withPrefix(String prefix, String address) {
    return Bech32.encodeBytes(Bech32.Encoding.BECH32, prefix, bytes(address));
  }

  /** The account of a module such as fee_collector. */
  public static String ofModule(String prefix, String name) {
    byte[] digest = Hashing.sha256().hashString(name, UTF_8).asBytes();
    return Bech32.encodeBytes(Bech32.Encoding.BECH32, prefix, Arrays.copyOf(digest, MODULE_BYTES));
  }

  private static byte[] bytes(String address) {
    return Bech32.decodeBytes(address, prefixOf(address), Bech32.Encoding.BECH32);
  }
}
