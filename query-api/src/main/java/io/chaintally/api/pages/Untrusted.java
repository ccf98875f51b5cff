package io.chaintally.api.pages;

import static j2html.TagCreator.each;
import static j2html.TagCreator.mark;
import static j2html.TagCreator.text;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import j2html.tags.DomContent;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Text that anyone can write, such as a token's name. The HTML library escapes it after this. */
final class Untrusted {
  private static final int MAX_NAME = 64;
  private static final int MAX_LINE = 200;
  private static final int MAX_PROSE = 2000;

  /** Controls, direction marks and invisible characters, by which one name can pass for another. */
  private static final Pattern HIDDEN =
      Pattern.compile(
          "[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}\\u034f\\u115f\\u1160\\u2800\\u3164\\uffa0]");

  /** A long run of accents grows over the lines around it. */
  private static final Pattern STACKED = Pattern.compile("(\\p{M}{3})\\p{M}+");

  private Untrusted() {}

  /** Empty if there is nothing to show. */
  static String name(@Nullable String text) {
    return clean(Strings.nullToEmpty(text), MAX_NAME);
  }

  static String line(String text) {
    return clean(text, MAX_LINE);
  }

  static String prose(String text) {
    return clean(CharMatcher.breakingWhitespace().collapseFrom(text, ' '), MAX_PROSE);
  }

  /** Source code, with whatever could hide or reorder a part of it spelled out. */
  static List<String> lines(String source) {
    return source
        .lines()
        .map(
            line ->
                HIDDEN
                    .matcher(line)
                    .replaceAll(
                        hidden ->
                            hidden.group().equals("\t")
                                ? "\t"
                                : "<U+%04X>".formatted(hidden.group().codePointAt(0))))
        .map(line -> STACKED.matcher(line).replaceAll("$1"))
        .toList();
  }

  /** The first match of what the user typed is marked. */
  static DomContent highlight(String text, String typed) {
    int flags = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE;
    Matcher match = Pattern.compile("(?<!\\S)" + Pattern.quote(typed), flags).matcher(text);
    if (typed.isEmpty() || !match.find()) {
      return text(text);
    }
    return each(
        text(text.substring(0, match.start())),
        mark(match.group()),
        text(text.substring(match.end())));
  }

  private static String clean(String text, int maxLength) {
    String cut =
        text.codePointCount(0, text.length()) <= maxLength
            ? text
            : text.substring(0, text.offsetByCodePoints(0, maxLength - 1)) + "…";
    return STACKED.matcher(HIDDEN.matcher(cut).replaceAll("\ufffd")).replaceAll("$1").strip();
  }
}
