package io.chaintally.simnode.algorand;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.io.BaseEncoding;
import com.google.common.primitives.Bytes;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/** SHA-512/256, and the text that is made from it. */
final class Hashes {
  private static final BaseEncoding BASE32 = BaseEncoding.base32().omitPadding();

  private Hashes() {}

  static byte[] of(String prefix, byte[] content) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-512/256");
      digest.update(prefix.getBytes(US_ASCII));
      return digest.digest(content);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  static String address(byte[] publicKey) {
    return BASE32.encode(Bytes.concat(publicKey, Arrays.copyOfRange(of("", publicKey), 28, 32)));
  }
}
