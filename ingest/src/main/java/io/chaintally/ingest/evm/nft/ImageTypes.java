package io.chaintally.ingest.evm.nft;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Knows an image by its first bytes. What its host claims is never passed on. */
final class ImageTypes {
  private static final int LOOKED_AT = 2048;

  private static final ImmutableMap<String, Pattern> STARTS =
      ImmutableMap.of(
          "image/png", start("\\x89PNG\\r\\n\\x1a\\n"),
          "image/jpeg", start("\\xff\\xd8\\xff"),
          "image/gif", start("GIF8[79]a"),
          "image/webp", start("RIFF....WEBP"),
          "image/avif", start("....ftypavi[fs]"),
          "image/bmp", start("BM....\\x00{4}"),
          // After a byte order mark, a declaration, comments and a document type.
          "image/svg+xml",
              start(
                  "(?:\\xef\\xbb\\xbf)?\\s*+(?:(?><\\?.*?\\?>|<!--.*?-->|<!DOCTYPE svg[^>\\[]*+(?:\\[.*?])?>)\\s*+){0,20}+<svg[\\s>]"));

  private ImageTypes() {}

  /** Null if it is none that browsers show. */
  static @Nullable String of(byte[] content) {
    String start = new String(content, 0, Math.min(content.length, LOOKED_AT), ISO_8859_1);
    return Iterables.getFirst(
        Maps.filterValues(STARTS, pattern -> pattern.matcher(start).lookingAt()).keySet(), null);
  }

  private static Pattern start(String regex) {
    return Pattern.compile(regex, Pattern.DOTALL);
  }
}
