package io.chaintally.wallet.bitcoin;

import io.chaintally.ingest.rpc.Provider;
import io.chaintally.schemas.Failure;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** A provider as the user names it. Its URL may hold a key, so only its host is ever shown. */
public final class Endpoint {
  private static final Pattern FORM =
      Pattern.compile(
          "(?i)(esplora|blockchair)=(https?://.+)|electrum=(tcp|ssl)://([^/@?#]+:\\d+)/?");

  enum Kind {
    ESPLORA,
    ELECTRUM,
    BLOCKCHAIR
  }

  private final Kind kind;
  private final HttpUrl url;
  private final Provider provider;

  private Endpoint(Kind kind, HttpUrl url) {
    this.kind = kind;
    this.url = url;
    provider = new Provider(url.toString());
  }

  public static Endpoint parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    if (parts.matches()) {
      boolean web = parts.group(1) != null;
      // The pool names a provider by an HTTP URL, so ssl and tcp are kept as https and http.
      HttpUrl url =
          HttpUrl.parse(
              web
                  ? parts.group(2)
                  : (parts.group(3).equalsIgnoreCase("ssl") ? "https://" : "http://")
                      + parts.group(4));
      if (url != null) {
        return new Endpoint(
            web ? Kind.valueOf(parts.group(1).toUpperCase(Locale.ROOT)) : Kind.ELECTRUM, url);
      }
    }
    throw new Failure(
        "A --provider is not understood",
        "Write esplora=https://HOST/api, electrum=tcp://HOST:PORT, electrum=ssl://HOST:PORT or blockchair=https://HOST");
  }

  public boolean isLocal() {
    return provider.isLocal();
  }

  Kind kind() {
    return kind;
  }

  HttpUrl url() {
    return url;
  }

  Provider provider() {
    return provider;
  }

  @Override
  public String toString() {
    return kind.name().toLowerCase(Locale.ROOT) + " at " + provider;
  }
}
