package io.chaintally.chains.bitcoin;

import com.google.common.primitives.Bytes;
import java.util.Arrays;
import java.util.HexFormat;
import org.bitcoinj.crypto.internal.CryptoUtils;
import org.jspecify.annotations.Nullable;

/**
 * What an address names.
 *
 * @param version of a witness program
 */
@SuppressWarnings("ArrayRecordComponent") // Payees are never compared.
record Payee(Kind kind, int version, byte[] hash) {
  static final int SHORT_HASH = 20;
  static final int LONG_HASH = 32;

  private static final int OP_1 = 0x51;
  private static final int MAX_VERSION = 16;
  private static final byte[] BEFORE_KEY_HASH = HexFormat.of().parseHex("76a914");
  private static final byte[] AFTER_KEY_HASH = HexFormat.of().parseHex("88ac");
  private static final byte[] BEFORE_SCRIPT_HASH = HexFormat.of().parseHex("a914");
  private static final byte[] BEFORE_LONG_SCRIPT_HASH = HexFormat.of().parseHex("aa20");
  private static final byte[] AFTER_SCRIPT_HASH = HexFormat.of().parseHex("87");
  private static final byte OP_CHECKSIG = (byte) 0xac;

  enum Kind {
    KEY,
    SCRIPT,
    WITNESS
  }

  Payee(Kind kind, byte[] hash) {
    this(kind, 0, hash);
  }

  /**
   * Null unless the script is one of the templates, byte for byte. A bare key counts as its hash.
   */
  static @Nullable Payee of(byte[] script) {
    byte[] hash = between(BEFORE_KEY_HASH, SHORT_HASH, AFTER_KEY_HASH, script);
    if (hash != null) {
      return new Payee(Kind.KEY, hash);
    }
    hash = between(BEFORE_SCRIPT_HASH, SHORT_HASH, AFTER_SCRIPT_HASH, script);
    hash =
        hash != null
            ? hash
            : between(BEFORE_LONG_SCRIPT_HASH, LONG_HASH, AFTER_SCRIPT_HASH, script);
    if (hash != null) {
      return new Payee(Kind.SCRIPT, hash);
    }
    if (isBareKey(script)) {
      byte[] key = Arrays.copyOfRange(script, 1, script.length - 1);
      return new Payee(Kind.KEY, CryptoUtils.sha256hash160(key));
    }
    boolean pushesTheRest = script.length > 2 && script[1] == script.length - 2;
    return pushesTheRest && (script[0] == 0 || script[0] >= OP_1)
        ? witness(
            script[0] == 0 ? 0 : script[0] - OP_1 + 1, Arrays.copyOfRange(script, 2, script.length))
        : null;
  }

  /** Null unless BIP 141 allows it. */
  static @Nullable Payee witness(int version, byte[] program) {
    int length = program.length;
    boolean isValid =
        version == 0
            ? length == SHORT_HASH || length == LONG_HASH
            : version <= MAX_VERSION && length >= 2 && length <= 40;
    return isValid ? new Payee(Kind.WITNESS, version, program) : null;
  }

  byte[] script() {
    return switch (kind) {
      case KEY -> Bytes.concat(BEFORE_KEY_HASH, hash, AFTER_KEY_HASH);
      case SCRIPT ->
          Bytes.concat(
              hash.length == SHORT_HASH ? BEFORE_SCRIPT_HASH : BEFORE_LONG_SCRIPT_HASH,
              hash,
              AFTER_SCRIPT_HASH);
      case WITNESS ->
          Bytes.concat(
              new byte[] {(byte) (version == 0 ? 0 : OP_1 - 1 + version), (byte) hash.length},
              hash);
    };
  }

  private static boolean isBareKey(byte[] script) {
    int length = script.length - 2;
    if (length < 1 || script[0] != length || script[length + 1] != OP_CHECKSIG) {
      return false;
    }
    int form = script[1];
    return length == 33
        ? form == 2 || form == 3
        : length == 65 && (form == 4 || form == 6 || form == 7);
  }

  private static byte @Nullable [] between(byte[] before, int length, byte[] after, byte[] script) {
    int end = before.length + length;
    return script.length == end + after.length
            && Arrays.equals(script, 0, before.length, before, 0, before.length)
            && Arrays.equals(script, end, script.length, after, 0, after.length)
        ? Arrays.copyOfRange(script, before.length, end)
        : null;
  }
}
