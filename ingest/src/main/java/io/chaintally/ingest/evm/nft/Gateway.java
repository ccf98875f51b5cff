package io.chaintally.ingest.evm.nft;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.regex.Pattern;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.Request;

/** A server that the operator chose. It may be local, so a URI reaches only what lies under it. */
public final class Gateway {
  /** What some server or proxy would take for a step up, also after decoding once more. */
  private static final Pattern CLIMBS =
      Pattern.compile("^\\.[. ]*(;|$)|[/\\\\\\p{Cntrl}]|%\\p{XDigit}{2}");

  private final HttpUrl base;

  private Gateway(HttpUrl base) {
    this.base = base;
  }

  /** Takes the URL with or without its closing /ipfs. */
  public static Gateway ipfs(String url) {
    HttpUrl base = parse(url);
    boolean whole = base.encodedPath().endsWith("/ipfs");
    return new Gateway(whole ? base : base.newBuilder().addPathSegment("ipfs").build());
  }

  public static Gateway arweave(String url) {
    return new Gateway(parse(url));
  }

  /** Where it serves a content id and a path under it. */
  HttpUrl locate(String path) throws Miss {
    HttpUrl.Builder url = base.newBuilder();
    for (String encoded : Splitter.on('/').omitEmptyStrings().split(path)) {
      String segment = new String(DataUri.percentDecoded(encoded), UTF_8);
      if (climbs(segment)) {
        throw Miss.permanent("The path could lead out of its content id.");
      }
      url.addPathSegment(segment);
    }
    return url.build();
  }

  /** Whether a redirect stays within the content id that was asked for. */
  boolean keeps(HttpUrl asked, HttpUrl next) {
    int root = base.encodedPath().equals("/") ? 1 : base.pathSize() + 1;
    return next.scheme().equals(base.scheme())
        && next.host().equals(base.host())
        && next.port() == base.port()
        && next.pathSize() >= root
        && next.pathSegments().subList(0, root).equals(asked.pathSegments().subList(0, root))
        && next.pathSegments().stream().noneMatch(Gateway::climbs);
  }

  /** With the operator's login and query, and never the query of a redirect. */
  Request.Builder request(HttpUrl url) {
    Request.Builder request =
        new Request.Builder().url(url.newBuilder().encodedQuery(base.encodedQuery()).build());
    return base.username().isEmpty() && base.password().isEmpty()
        ? request
        : request.header("Authorization", Credentials.basic(base.username(), base.password()));
  }

  private static boolean climbs(String segment) {
    return CLIMBS.matcher(segment).find();
  }

  private static HttpUrl parse(String url) {
    HttpUrl parsed = HttpUrl.parse(url);
    if (parsed == null) {
      // The text could hold a key.
      throw new IllegalArgumentException("a gateway is an http or https URL");
    }
    String path = CharMatcher.is('/').trimFrom(parsed.encodedPath());
    return parsed.newBuilder().encodedPath("/" + path).build();
  }
}
