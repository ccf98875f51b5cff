package io.chaintally.ingest.rpc;

import com.google.common.base.Stopwatch;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.google.common.primitives.Longs;
import io.chaintally.ingest.NodeException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** Connections to nodes, and what their failures mean. Closing aborts the requests in flight. */
final class Http implements AutoCloseable {
  private static final Duration MAX_RETRY_AFTER = Duration.ofHours(1);
  private static final int MAX_ERROR_BYTES = 4096;
  private static final int PAYMENT_REQUIRED = 402;
  private static final int TOO_MANY_REQUESTS = 429;

  private final OkHttpClient client =
      new OkHttpClient.Builder()
          // A redirect would carry keys in headers to another host.
          .followRedirects(false)
          .connectionPool(new ConnectionPool(4 * Limits.MAX_CONCURRENCY, 1, TimeUnit.MINUTES))
          .connectTimeout(Duration.ofSeconds(5))
          .build();
  private final Predicate<Response> isAnswer;
  private volatile boolean closed;

  Http() {
    this(response -> false);
  }

  /**
   * @param isAnswer picks out responses that are answers whatever their status
   */
  Http(Predicate<Response> isAnswer) {
    this.isAnswer = isAnswer;
  }

  /** Throws {@link ProviderException} for an answer that only says to come back later. */
  Response send(Lease lease, Request request) throws IOException {
    Stopwatch waited = Stopwatch.createStarted();
    Response response = send(lease.provider(), request, lease.patience());
    lease.noteLatency(waited.elapsed());
    return response;
  }

  /** Throws {@link java.net.SocketTimeoutException} if the node is silent for that long. */
  Response send(Provider provider, Request request, Duration patience) throws IOException {
    if (closed) {
      throw new NodeException("stopping");
    }
    Response response = execute(client.newBuilder().readTimeout(patience).build(), request);
    try {
      if (!isAnswer.test(response)) {
        requireService(provider, response);
      }
      return response;
    } catch (IOException | RuntimeException e) {
      response.close();
      throw e;
    }
  }

  /** OkHttp lets an interrupt escape undeclared while it connects. */
  private static Response execute(OkHttpClient through, Request request) throws IOException {
    try {
      return through.newCall(request).execute();
    } catch (Exception e) {
      Throwables.throwIfInstanceOf(e, IOException.class);
      Throwables.throwIfUnchecked(e);
      Thread.currentThread().interrupt();
      throw new NodeException("interrupted", e);
    }
  }

  NodeException silent(Provider provider, IOException cause) {
    if (closed || Thread.currentThread().isInterrupted()) {
      return new NodeException(closed ? "stopping" : "interrupted");
    }
    String reason = String.valueOf(Throwables.getRootCause(cause).getMessage());
    return new ProviderException(
        cause instanceof SocketTimeoutException
            ? ProviderException.Kind.TIMEOUT
            : ProviderException.Kind.DOWN,
        "%s did not answer (%s)".formatted(provider, provider.quote(reason)));
  }

  @Override
  public void close() {
    closed = true;
    client.dispatcher().cancelAll();
    client.connectionPool().evictAll();
  }

  /** The body is read but never quoted: it can echo a key in any encoding. */
  private static void requireService(Provider provider, Response response) throws IOException {
    int status = response.code();
    String answered = provider + " answered HTTP " + status;
    if (status == PAYMENT_REQUIRED || status == TOO_MANY_REQUESTS || status == 403) {
      RpcError body = new RpcError(status, response.peekBody(MAX_ERROR_BYTES).string());
      if (body.isQuota() || (status == PAYMENT_REQUIRED && !body.isUnsupported())) {
        throw new ProviderException(ProviderException.Kind.QUOTA, answered, retryAfter(response));
      }
    }
    if (status == TOO_MANY_REQUESTS || status == 408 || status >= 500) {
      Duration asked = retryAfter(response);
      throw new ProviderException(
          status == TOO_MANY_REQUESTS || !asked.isZero()
              ? ProviderException.Kind.LIMITED
              : status == 408 || status == 504
                  ? ProviderException.Kind.TIMEOUT
                  : ProviderException.Kind.BROKEN,
          answered,
          asked);
    }
  }

  private static Duration retryAfter(Response response) {
    Long seconds = Longs.tryParse(Strings.nullToEmpty(response.header("Retry-After")));
    Instant date = response.headers().getInstant("Retry-After");
    Duration wait =
        seconds != null
            ? Duration.ofSeconds(seconds)
            : date != null ? Duration.between(Instant.now(), date) : Duration.ZERO;
    return wait.isNegative() ? Duration.ZERO : Collections.min(List.of(wait, MAX_RETRY_AFTER));
  }
}
