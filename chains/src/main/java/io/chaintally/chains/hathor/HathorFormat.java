package io.chaintally.chains.hathor;

import com.google.common.collect.ImmutableList;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.Heights;
import java.util.Locale;
import java.util.regex.Pattern;
import org.bitcoinj.base.Base58;
import org.bitcoinj.base.exceptions.AddressFormatException;

/** Hathor's addresses are base58 with a checksum. A token is a uid, and HTR's is 00. */
public final class HathorFormat implements ChainFormat {
  public static final String NAME = "hathor";
  public static final String HTR_UID = "00";

  /** A custom token's standard, by the node's number for its version less one. */
  public static final ImmutableList<String> VERSIONS = ImmutableList.of("deposit", "fee");

  /** The standard of a token whose version the node has not told. */
  public static final String CUSTOM = "custom";

  /** The standard of a token whose creation does not count. */
  public static final String DELETED = "deleted";

  private static final int ADDRESS_BYTES = 21;
  private static final Pattern ADDRESS = Pattern.compile("[1-9A-HJ-NP-Za-km-z]{26,35}");
  private static final Pattern UID = Pattern.compile("[0-9a-f]{64}");
  private static final Pattern HASH = Pattern.compile("([0-9]{1,18}-)?[0-9a-f]{64}");

  private static final Heights STEPS =
      new Heights(
          "step",
          "A step is one block or transaction that the node accepted, with all that it voided or"
              + " restored. Steps count from 0 in the node's own order, and are not Hathor's block"
              + " heights.");

  /** The token with a uid, as the node writes it. */
  public static String tokenOf(String uid) {
    return uid.equals(HTR_UID) ? NATIVE : uid;
  }

  public static String uidOf(String token) {
    return token.equals(NATIVE) ? HTR_UID : token;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String address(String text) {
    String address = text.strip();
    try {
      if (ADDRESS.matcher(address).matches()
          && Base58.decodeChecked(address).length == ADDRESS_BYTES) {
        return address;
      }
    } catch (AddressFormatException e) {
      throw new IllegalArgumentException(
          "its checksum does not match, so a character or its case is mistyped", e);
    }
    throw new IllegalArgumentException("an address is 34 characters of base58");
  }

  @Override
  public String token(String text) {
    String id = tokenOf(text.strip().toLowerCase(Locale.ROOT));
    if (!id.equals(NATIVE) && !UID.matcher(id).matches()) {
      throw new IllegalArgumentException("a token is native, 00 or a uid of 64 hex digits");
    }
    return id;
  }

  @Override
  public String hash(String text) {
    String hash = text.strip().toLowerCase(Locale.ROOT);
    if (!HASH.matcher(hash).matches()) {
      throw new IllegalArgumentException("a hash is 64 hex digits");
    }
    return hash;
  }

  @Override
  public boolean hasOutputs() {
    return true;
  }

  @Override
  public boolean hasLocks() {
    return true;
  }

  @Override
  public boolean hasVoiding() {
    return true;
  }

  @Override
  public Heights heights() {
    return STEPS;
  }
}
