package io.chaintally.api.pages;

import com.google.common.io.ByteSource;

/**
 * How an operator brands the pages.
 *
 * @param darkLogo shown in the dark theme
 */
public record Site(String name, Logo logo, Logo darkLogo, Colors colors) {
  /** Each is CSS, such as #3b5bdb. */
  public record Colors(
      String accent, String background, String darkBackground, String success, String error) {}

  /** An image file's content. */
  public record Logo(String mediaType, ByteSource content) {}

  private static final Logo LOGO = new Logo("image/svg+xml", Assets.resource("logo.svg"));

  public static final Site DEFAULT =
      new Site(
          "Chaintally",
          LOGO,
          LOGO,
          new Colors("#3b5bdb", "#f5f6f9", "#0d1017", "#12805c", "#c92a2a"));
}
