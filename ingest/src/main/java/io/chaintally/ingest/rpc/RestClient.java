package io.chaintally.ingest.rpc;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import okhttp3.ConnectionPool;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Plain HTTP requests to a pool of providers. A path lies under the provider's URL. */
public final class RestClient implements AutoCloseable {
  /** How many requests can be in flight without opening new connections. */
  public static final int CONNECTIONS = 16;

  private static final RequestBody NO_BODY = RequestBody.create(new byte[0]);

  private final ProviderPool pool;
  private final String tokenHeader;
  private final Map<Provider, String> tokens = new HashMap<>();
  private final Http http =
      new Http(
          new OkHttpClient.Builder()
              // A redirect would carry the token to another host.
              .followRedirects(false)
              .connectionPool(new ConnectionPool(CONNECTIONS, 1, TimeUnit.MINUTES)));

  /**
   * Connects to no provider until the first request.
   *
   * @param token null to take each provider's from the user-info of its URL
   */
  public RestClient(
      List<Provider> providers,
      @Nullable Integer callsPerSecond,
      String tokenHeader,
      @Nullable String token) {
    pool = new ProviderPool(providers, callsPerSecond);
    this.tokenHeader = tokenHeader;
    for (Provider provider : providers) {
      String own = provider.userInfoToken();
      String chosen = (token == null ? own : token).strip();
      if (!CharMatcher.inRange(' ', '~').matchesAllOf(chosen)) {
        throw new Failure(
            "The token for %s has a character that HTTP cannot carry".formatted(provider),
            "Copy the token again");
      }
      tokens.put(provider, chosen);
    }
  }

  public List<Provider> providers() {
    return pool.providers();
  }

  public List<ProviderHealth> health() {
    return pool.health();
  }

  public RestReply get(String path) {
    return get(path, Function.identity());
  }

  /** If the reader throws {@link NodeException}, the next request goes to the next provider. */
  public <T> T get(String path, Function<RestReply, T> reader) {
    return pool.ask(1, provider -> reader.apply(exchange(provider, request(provider, path))));
  }

  public RestReply post(String path) {
    return pool.ask(1, provider -> exchange(provider, request(provider, path).post(NO_BODY)));
  }

  /** For a request that the node holds until it has news. Empty if none came in time. */
  public Optional<RestReply> poll(String path, Duration patience) {
    return pool.ask(
        1,
        provider -> {
          try (Response response = http.send(request(provider, path).build(), patience)) {
            return Optional.of(reply(provider, response));
          } catch (SocketTimeoutException e) {
            return Optional.empty();
          } catch (IOException e) {
            throw Http.silent(provider, e);
          }
        });
  }

  @Override
  public void close() {
    http.close();
  }

  private Request.Builder request(Provider provider, String path) {
    int query = path.indexOf('?');
    HttpUrl.Builder url =
        provider.url().addEncodedPathSegments(path.substring(1, query < 0 ? path.length() : query));
    if (query >= 0) {
      String own = url.build().encodedQuery();
      url.encodedQuery(path.substring(query + 1) + (own == null ? "" : "&" + own));
    }
    Request.Builder request = provider.request().url(url.build());
    return token(provider).isEmpty() ? request : request.header(tokenHeader, token(provider));
  }

  private RestReply exchange(Provider provider, Request.Builder request) {
    try (Response response = http.send(request.build())) {
      return reply(provider, response);
    } catch (IOException e) {
      throw Http.silent(provider, e);
    }
  }

  private RestReply reply(Provider provider, Response response) throws IOException {
    int status = response.code();
    if (status == 408 || status == 429 || status >= 500) {
      throw Http.busy(provider, response);
    }
    return new RestReply(provider, token(provider), status, response.body().bytes());
  }

  private String token(Provider provider) {
    return requireNonNull(tokens.get(provider));
  }
}
