package io.chaintally.chains.algorand;

import io.chaintally.chains.ChainFormat;
import io.chaintally.schemas.Buffers;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;

/** Algorand addresses are upper-case base32 with a checksum. A token is an asset's number. */
public final class AlgorandFormat implements ChainFormat {
  public static final String NAME = "algorand";

  private static final int KEY_BYTES = 32;
  private static final int CHECKSUM_BYTES = 4;
  private static final Pattern ADDRESS = Pattern.compile("[A-Z2-7]{58}");
  private static final Pattern ASSET = Pattern.compile("[0-9]{1,20}");
  private static final Pattern HASH = Pattern.compile("[A-Z2-7]{52}");

  public static String address(ByteBuffer publicKey) {
    byte[] key = Buffers.toArray(publicKey);
    byte[] digest = Digests.of(key);
    byte[] whole = Arrays.copyOf(key, KEY_BYTES + CHECKSUM_BYTES);
    System.arraycopy(digest, digest.length - CHECKSUM_BYTES, whole, KEY_BYTES, CHECKSUM_BYTES);
    return Digests.BASE32.encode(whole);
  }

  @Override
  public String address(String text) {
    return address(publicKey(text));
  }

  /**
   * The key that an address spells, in any letter case.
   *
   * @throws IllegalArgumentException with a message that says what is expected
   */
  public static ByteBuffer publicKey(String address) {
    String upperCase = address.strip().toUpperCase(Locale.ROOT);
    if (!ADDRESS.matcher(upperCase).matches()) {
      throw new IllegalArgumentException("an address is 58 characters from A-Z and 2-7");
    }
    ByteBuffer key = ByteBuffer.wrap(Arrays.copyOf(Digests.BASE32.decode(upperCase), KEY_BYTES));
    if (!address(key).equals(upperCase)) {
      throw new IllegalArgumentException("its checksum does not match, so a character is mistyped");
    }
    return key;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String hash(String text) {
    String upperCase = text.strip().toUpperCase(Locale.ROOT);
    if (!HASH.matcher(upperCase).matches()) {
      throw new IllegalArgumentException("a hash is 52 characters from A-Z and 2-7");
    }
    return upperCase;
  }

  @Override
  public String token(String text) {
    String id = text.strip();
    if (id.equalsIgnoreCase(NATIVE)) {
      return NATIVE;
    }
    if (!ASSET.matcher(id).matches() || new BigInteger(id).bitLength() > Long.SIZE) {
      throw new IllegalArgumentException("a token is native or an asset's number");
    }
    return new BigInteger(id).toString();
  }
}
