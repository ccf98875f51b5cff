package io.chaintally.chains;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import org.jspecify.annotations.Nullable;

/** Names and symbols come from the chain, where anyone can write anything. */
public final class Labels {
  private static final int MAX_CODE_POINTS = 256;

  private Labels() {}

  /** Text without its NUL padding, bad UTF-8 replaced and the length capped. Null if empty. */
  public static @Nullable String fromBytes(byte[] bytes) {
    String text = CharMatcher.is('\0').trimTrailingFrom(new String(bytes, UTF_8));
    int[] kept = text.replace('\0', '\uFFFD').codePoints().limit(MAX_CODE_POINTS).toArray();
    return kept.length == 0 ? null : new String(kept, 0, kept.length);
  }
}
