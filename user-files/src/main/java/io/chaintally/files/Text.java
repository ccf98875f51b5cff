package io.chaintally.files;

import com.google.common.base.Ascii;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;
import org.apache.commons.io.input.XmlStreamReader;

/** Text on its way from a person's file, or to their screen. */
public final class Text {
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private Text() {}

  /** Goes by the byte order mark, and takes UTF-8 without one. */
  public static BufferedReader reader(InputStream file) throws IOException {
    return new BufferedReader(XmlStreamReader.builder().setInputStream(file).get());
  }

  /** With whatever could steer a terminal spelled out. */
  public static String harmless(String text) {
    return INVISIBLE
        .matcher(text)
        .replaceAll(match -> "\\\\u%04x".formatted(match.group().codePointAt(0)));
  }

  /** Short enough to quote in a message. */
  public static String shortened(String text) {
    return Ascii.truncate(text, 80, "...");
  }
}
