package io.chaintally.ingest.hathor;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.RateLimiter;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.ProviderHealth;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import org.jspecify.annotations.Nullable;

/** One full node's HTTP routes and its event socket. No pool can share them with another node. */
final class NodeClient implements AutoCloseable {
  /** The first event of the queue tells whose it is and how long. */
  record Greeting(StreamIdentity identity, long latestEvent) {}

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final String NO_INDEX = "{\"success\":false}";

  private final Provider provider;
  private final RateLimiter rate;
  private final AtomicLong requests = new AtomicLong();
  private final AtomicLong failures = new AtomicLong();
  private volatile @Nullable String lastError;
  private volatile String state = "unchecked";

  private final OkHttpClient client =
      new OkHttpClient.Builder()
          // A redirect would carry keys in headers to another host.
          .followRedirects(false)
          .connectTimeout(Duration.ofSeconds(5))
          .readTimeout(PATIENCE.multipliedBy(2))
          .pingInterval(PATIENCE)
          .build();

  NodeClient(Provider provider, @Nullable Integer callsPerSecond) {
    this.provider = provider;
    rate = RateLimiter.create(callsPerSecond == null ? Double.MAX_VALUE : callsPerSecond);
  }

  /** Empty if the node lacks the route, or the index behind it. */
  Optional<JsonNode> get(String route, Map<String, String> query) {
    HttpUrl.Builder url = urlOf(route);
    query.forEach(url::addQueryParameter);
    try (Response response = client.newCall(request(url)).execute()) {
      String body = response.body().string();
      int status = response.code();
      if (status == 200) {
        return Optional.of(JSON.readTree(body));
      }
      if (status == 429 || status == 408 || (status >= 500 && !body.equals(NO_INDEX))) {
        throw failed("answered HTTP " + status);
      }
      return Optional.empty();
    } catch (IOException e) {
      throw silent(e);
    }
  }

  /** Opens a socket of its own, so it works whatever the stored cursor is. */
  Greeting greet() {
    CompletableFuture<Greeting> greeting = new CompletableFuture<>();
    EventSocket socket =
        new EventSocket(
            this,
            0,
            1,
            message -> greeting.complete(new Greeting(message.identity(), message.latestId())),
            greeting::completeExceptionally);
    try (socket) {
      Greeting first = greeting.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      state = "ok";
      return first;
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    } catch (TimeoutException e) {
      throw failed("sent no event");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new NodeException("interrupted", e);
    }
  }

  WebSocket openSocket(WebSocketListener listener) {
    return client.newWebSocket(request(urlOf("event_ws")), listener);
  }

  NodeException silent(Throwable cause) {
    String reason = String.valueOf(Throwables.getRootCause(cause).getMessage());
    return failed("did not answer (%s)".formatted(provider.quote(reason)));
  }

  NodeException failed(String what) {
    String error = provider + " " + what;
    failures.incrementAndGet();
    lastError = error;
    state = "failing";
    return new NodeException(error);
  }

  ProviderHealth health() {
    long sent = requests.get();
    return new ProviderHealth(
        provider.toString(), state, null, sent, sent, failures.get(), 0, 1, 1, 0, lastError);
  }

  @Override
  public String toString() {
    return provider.toString();
  }

  @Override
  public void close() {
    client.dispatcher().cancelAll();
    client.dispatcher().executorService().shutdown();
    client.connectionPool().evictAll();
  }

  private Request request(HttpUrl.Builder url) {
    rate.acquire();
    requests.incrementAndGet();
    return provider.request().url(url.build()).build();
  }

  /** The user's URL may stop at the port, at /v1a or at the socket's own path. */
  private HttpUrl.Builder urlOf(String route) {
    String root = provider.url().build().encodedPath().replaceFirst("(/v1a(/event_ws)?)?/?$", "");
    return provider.url().encodedPath(root + "/v1a/" + route);
  }
}
