package io.chaintally.chains.algorand;

import com.google.common.io.BaseEncoding;
import io.chaintally.schemas.Buffers;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** Algorand names blocks and transactions by SHA-512/256, written in unpadded base32. */
public final class Digests {
  static final BaseEncoding BASE32 = BaseEncoding.base32().omitPadding();

  private Digests() {}

  public static byte[] of(byte[]... parts) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-512/256");
      for (byte[] part : parts) {
        digest.update(part);
      }
      return digest.digest();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  public static String text(ByteBuffer digest) {
    return BASE32.encode(Buffers.toArray(digest));
  }
}
