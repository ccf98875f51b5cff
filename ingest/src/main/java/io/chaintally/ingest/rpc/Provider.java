package io.chaintally.ingest.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.net.InetAddresses;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import okhttp3.Credentials;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/** One node's URL. It may hold a key, so only its host and port are ever shown. */
public final class Provider {
  private static final int MAX_COOKIE_BYTES = 1024;
  private static final Pattern COOKIE = Pattern.compile("\\S+:\\S+");

  private final HttpUrl url;

  private final Headers headers;
  private final @Nullable Path cookie;

  public Provider(String text) {
    this(text, Map.of());
  }

  /** The headers go with every request, and their values are secrets. */
  public Provider(String text, Map<String, String> headers) {
    this(text, headers, null);
  }

  /**
   * @param cookie a file with {@code user:password}, which the node writes anew at each start
   */
  public Provider(String text, Map<String, String> headers, @Nullable Path cookie) {
    this.cookie = cookie;
    HttpUrl parsed = HttpUrl.parse(text);
    if (parsed == null) {
      throw new Failure(
          "The node's URL is not an HTTP or HTTPS address",
          "Pass --rpc in the form http://localhost:8545");
    }
    url = parsed;
    try {
      this.headers = Headers.of(headers);
    } catch (IllegalArgumentException e) {
      // Without the cause, which quotes the value. A mistyped name can hold it too.
      throw new Failure(
          "A header for %s has a name or a value that HTTP cannot carry".formatted(this),
          "Use printable ASCII only, and no space in the name");
    }
  }

  /** How long to wait before asking these nodes for a new head. */
  public static Duration pollInterval(List<Provider> providers) {
    return Duration.ofMillis(providers.stream().allMatch(Provider::isLocal) ? 100 : 1000);
  }

  public boolean isLocal() {
    String host = url.host();
    return host.equals("localhost")
        || (InetAddresses.isInetAddress(host) && InetAddresses.forString(host).isLoopbackAddress());
  }

  /** The URL's password, or else its user name. Empty if it has neither. */
  String userInfoToken() {
    return url.password().isEmpty() ? url.username() : url.password();
  }

  public HttpUrl.Builder url() {
    return url.newBuilder();
  }

  /** With the credentials and headers. */
  public Request.Builder request() {
    Request.Builder request = new Request.Builder().url(url);
    if (!url.username().isEmpty() || !url.password().isEmpty()) {
      request.header("Authorization", Credentials.basic(url.username(), url.password(), UTF_8));
    }
    if (cookie != null) {
      request.header("Authorization", "Basic " + readCookie(cookie));
    }
    if (isLocal()) {
      // Compressing would cost both sides more than it saves.
      request.header("Accept-Encoding", "identity");
    }
    headers.names().forEach(name -> request.header(name, requireNonNull(headers.get(name))));
    return request;
  }

  /** What it or the network said, fit for a log. */
  public String quote(String text) {
    return RpcError.printable(hideSecrets(text));
  }

  /** The path lies under the URL, and can have a query. */
  Request.Builder request(String path) {
    int query = path.indexOf('?');
    HttpUrl.Builder whole =
        url().addEncodedPathSegments(path.substring(1, query < 0 ? path.length() : query));
    if (query >= 0) {
      String own = url.encodedQuery();
      whole.encodedQuery(path.substring(query + 1) + (own == null ? "" : "&" + own));
    }
    return request().url(whole.build());
  }

  /** A node that has stopped has removed it. */
  private String readCookie(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      String login = new String(in.readNBytes(MAX_COOKIE_BYTES), UTF_8).strip();
      if (!COOKIE.matcher(login).matches()) {
        throw new ProviderException(
            ProviderException.Kind.DOWN,
            "%s is no cookie file, which has one line of USER:PASSWORD".formatted(file));
      }
      return Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
    } catch (IOException e) {
      throw new ProviderException(
          ProviderException.Kind.DOWN,
          "%s is not running, or its cookie file %s cannot be read (%s)"
              .formatted(this, file, e.getClass().getSimpleName()));
    }
  }

  /** Providers echo the key in some errors. */
  String hideSecrets(String text) {
    List<String> secrets = new ArrayList<>(url.pathSegments());
    for (int i = 0; i < url.querySize(); i++) {
      secrets.add(Strings.nullToEmpty(url.queryParameterValue(i)));
    }
    secrets.add(userInfoToken());
    for (int i = 0; i < headers.size(); i++) {
      secrets.addAll(Splitter.on(' ').splitToList(headers.value(i)));
    }
    String hidden = text;
    for (String secret : secrets) {
      if (secret.length() >= 6) {
        hidden = hidden.replace(secret, "***");
      }
    }
    return hidden;
  }

  @Override
  public String toString() {
    return url.host() + ":" + url.port();
  }
}
