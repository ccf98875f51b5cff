package io.chaintally.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.HttpStatus;
import java.security.MessageDigest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A key that requests must carry. Only its hash is held, so nothing can print it. */
public final class SecretKey {
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+) *");

  private final byte[] hash;

  public SecretKey(String key) {
    hash = hash(key);
  }

  /** Hashes are compared, in constant time, so not even the key's length shows. */
  public void require(Context context) {
    Matcher given = BEARER.matcher(Strings.nullToEmpty(context.header(Header.AUTHORIZATION)));
    if (!given.matches() || !MessageDigest.isEqual(hash, hash(given.group(1)))) {
      context.header(Header.WWW_AUTHENTICATE, "Bearer");
      throw new Problem(
          HttpStatus.UNAUTHORIZED, "Send the operator's key as Authorization: Bearer KEY.");
    }
  }

  private static byte[] hash(String key) {
    return Hashing.sha256().hashString(key, UTF_8).asBytes();
  }
}
