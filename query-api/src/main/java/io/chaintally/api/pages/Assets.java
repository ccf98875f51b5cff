package io.chaintally.api.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import com.google.common.io.Resources;
import io.chaintally.api.Feature;
import io.chaintally.api.Prepared;
import io.chaintally.api.Route;
import io.javalin.http.Context;
import io.javalin.http.Header;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** The files that pages load. They are joined and cached, so that a visit costs few requests. */
final class Assets {
  private static final String SCRIPT = "text/javascript; charset=utf-8";

  /** A file whose address changes with its content. */
  static final class Asset {
    private final String path;
    private final String mediaType;
    private final Prepared content;
    private final String url;

    private Asset(String name, String mediaType, byte[] content) {
      this.mediaType = mediaType;
      this.content = new Prepared(content);
      path = "/assets/" + name;
      url = path + "?v=" + Hashing.murmur3_32_fixed().hashBytes(content);
    }

    String url() {
      return url;
    }

    private void send(Context context) {
      // An SVG logo that is opened by itself is a document.
      context.contentType(mediaType).header(Header.CONTENT_SECURITY_POLICY, "sandbox");
      content.send(context, "public, max-age=31536000, immutable");
    }
  }

  final Asset style;
  final Asset theme = new Asset("theme.js", SCRIPT, join("", "theme.js"));
  final Asset script =
      new Asset(
          "site.js",
          SCRIPT,
          join("", "controls.js", "suggest.js", "chart.js", "live.js", "verify.js"));
  final Asset logo;
  final Asset darkLogo;

  Assets(Site site) {
    Site.Colors colors = site.colors();
    String brand =
        """
        :root {
          --site-accent: %s; --site-background: %s; --site-background-dark: %s;
          --site-success: %s; --site-error: %s;
        }
        """
            .formatted(
                colors.accent(),
                colors.background(),
                colors.darkBackground(),
                colors.success(),
                colors.error());
    style =
        new Asset(
            "site.css",
            "text/css; charset=utf-8",
            join(brand, "base.css", "layout.css", "parts.css", "chart.css", "contract.css"));
    logo = new Asset("logo", site.logo().mediaType(), read(site.logo().content()));
    darkLogo = new Asset("logo-dark", site.darkLogo().mediaType(), read(site.darkLogo().content()));
  }

  List<Route> routes() {
    return Stream.of(style, theme, script, logo, darkLogo)
        .map(asset -> Route.page(Feature.PAGES, asset.path, asset::send))
        .toList();
  }

  static ByteSource resource(String name) {
    return Resources.asByteSource(Resources.getResource(Assets.class, "assets/" + name));
  }

  private static byte[] join(String start, String... names) {
    return read(
        ByteSource.concat(
            ByteSource.wrap(start.getBytes(UTF_8)),
            ByteSource.concat(Lists.transform(List.of(names), Assets::resource))));
  }

  private static byte[] read(ByteSource source) {
    try {
      return source.read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
