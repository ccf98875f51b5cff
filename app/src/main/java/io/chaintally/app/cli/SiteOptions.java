package io.chaintally.app.cli;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import io.chaintally.api.pages.Site;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The name, logo and colours of the web pages. */
final class SiteOptions {
  private static final int MAX_LOGO_BYTES = 1 << 20;
  private static final ImmutableMap<String, String> IMAGE_TYPES =
      ImmutableMap.of(
          "svg", "image/svg+xml",
          "png", "image/png",
          "jpg", "image/jpeg",
          "jpeg", "image/jpeg",
          "webp", "image/webp");

  @Option(
      names = "--site-name",
      paramLabel = "TEXT",
      description = "The name on the web pages (default: ${DEFAULT-VALUE}).")
  private String name = Site.DEFAULT.name();

  @Option(
      names = "--site-logo",
      paramLabel = "FILE",
      description = "Their logo and icon: SVG, PNG, JPEG or WebP, up to 1 MiB.")
  private @Nullable Path logo;

  @Option(
      names = "--site-logo-dark",
      paramLabel = "FILE",
      description = "The logo in the dark theme (default: --site-logo).")
  private @Nullable Path darkLogo;

  @Option(
      names = "--site-accent",
      paramLabel = "COLOR",
      description = "Of links and charts (default: ${DEFAULT-VALUE}).")
  private String accent = Site.DEFAULT.colors().accent();

  @Option(
      names = "--site-background",
      paramLabel = "COLOR",
      description = "In the light theme (default: ${DEFAULT-VALUE}).")
  private String background = Site.DEFAULT.colors().background();

  @Option(
      names = "--site-background-dark",
      paramLabel = "COLOR",
      description = "In the dark theme (default: ${DEFAULT-VALUE}).")
  private String darkBackground = Site.DEFAULT.colors().darkBackground();

  @Option(
      names = "--site-success",
      paramLabel = "COLOR",
      description = "Of gains and successes (default: ${DEFAULT-VALUE}).")
  private String success = Site.DEFAULT.colors().success();

  @Option(
      names = "--site-error",
      paramLabel = "COLOR",
      description = "Of losses and errors (default: ${DEFAULT-VALUE}).")
  private String error = Site.DEFAULT.colors().error();

  Site site() {
    Usage.check(!name.isBlank(), "--site-name must not be empty");
    Site.Logo light = logo == null ? Site.DEFAULT.logo() : read(logo, "--site-logo");
    return new Site(
        name,
        light,
        darkLogo == null ? light : read(darkLogo, "--site-logo-dark"),
        new Site.Colors(
            color(accent, "--site-accent"),
            color(background, "--site-background"),
            color(darkBackground, "--site-background-dark"),
            color(success, "--site-success"),
            color(error, "--site-error")));
  }

  private static String color(String text, String option) {
    Usage.check(
        text.matches("#(\\p{XDigit}{3}){1,2}"),
        option + " takes a colour such as '#3b5bdb', in quotes");
    return text;
  }

  private static Site.Logo read(Path file, String option) {
    String type = IMAGE_TYPES.get(MoreFiles.getFileExtension(file).toLowerCase(Locale.ROOT));
    if (type == null) {
      throw new Usage(option + " takes a file that ends in .svg, .png, .jpg or .webp");
    }
    try {
      Usage.check(Files.size(file) <= MAX_LOGO_BYTES, option + " takes a file of at most 1 MiB");
      return new Site.Logo(type, ByteSource.wrap(Files.readAllBytes(file)));
    } catch (IOException e) {
      throw new Failure("Cannot read " + file, "Check the path given to " + option, e);
    }
  }
}
