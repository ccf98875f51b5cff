package io.chaintally.ingest.evm.nft;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import java.io.ByteArrayOutputStream;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;

/** Content that a URI holds itself, as in RFC 2397. The media type that it claims is ignored. */
final class DataUri {
  private DataUri() {}

  static boolean is(String uri) {
    return uri.regionMatches(true, 0, "data:", 0, 5);
  }

  static byte[] content(String uri) throws Miss {
    int comma = uri.indexOf(',');
    if (comma < 0) {
      throw Miss.permanent("The data: URI has no comma.");
    }
    byte[] content = percentDecoded(uri.substring(comma + 1));
    if (!uri.substring(0, comma).strip().toLowerCase(Locale.ROOT).endsWith(";base64")) {
      return content;
    }
    String digits = CharMatcher.whitespace().removeFrom(new String(content, UTF_8));
    try {
      return Base64.getDecoder().decode(digits.replace('-', '+').replace('_', '/'));
    } catch (IllegalArgumentException e) {
      throw Miss.permanent("The data: URI is not valid Base64.");
    }
  }

  /** Keeps a percent sign that starts no escape, as browsers do: contracts write width="100%". */
  static byte[] percentDecoded(String text) {
    byte[] in = text.getBytes(UTF_8);
    ByteArrayOutputStream out = new ByteArrayOutputStream(in.length);
    int next = 0;
    while (next < in.length) {
      boolean escape =
          in[next] == '%'
              && next + 2 < in.length
              && HexFormat.isHexDigit(in[next + 1])
              && HexFormat.isHexDigit(in[next + 2]);
      out.write(
          escape
              ? HexFormat.fromHexDigit(in[next + 1]) << 4 | HexFormat.fromHexDigit(in[next + 2])
              : in[next]);
      next += escape ? 3 : 1;
    }
    return out.toByteArray();
  }
}
