package io.chaintally.ingest.rpc;

import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.google.common.primitives.Longs;
import io.chaintally.ingest.NodeException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** Connections to nodes, and what their failures mean. Closing aborts the requests in flight. */
final class Http implements AutoCloseable {
  private static final Duration MAX_RETRY_AFTER = Duration.ofMinutes(5);

  private final OkHttpClient client;
  private volatile boolean closed;

  Http() {
    this(new OkHttpClient.Builder());
  }

  Http(OkHttpClient.Builder options) {
    client =
        options.connectTimeout(Duration.ofSeconds(5)).readTimeout(Duration.ofSeconds(60)).build();
  }

  Response send(Request request) throws IOException {
    return send(client, request);
  }

  /** Throws {@link SocketTimeoutException} if the node is silent for that long. */
  Response send(Request request, Duration patience) throws IOException {
    return send(client.newBuilder().readTimeout(patience).build(), request);
  }

  private Response send(OkHttpClient through, Request request) throws IOException {
    if (closed) {
      throw new NodeException("stopping");
    }
    return through.newCall(request).execute();
  }

  @Override
  public void close() {
    closed = true;
    client.dispatcher().cancelAll();
    client.connectionPool().evictAll();
  }

  static BusyException busy(Provider provider, Response response) {
    return new BusyException(provider + " answered HTTP " + response.code(), retryAfter(response));
  }

  static BusyException silent(Provider provider, IOException cause) {
    return new BusyException(
        "%s did not answer (%s)".formatted(provider, Throwables.getRootCause(cause).getMessage()));
  }

  private static Duration retryAfter(Response response) {
    Long seconds = Longs.tryParse(Strings.nullToEmpty(response.header("Retry-After")));
    Instant date = response.headers().getInstant("Retry-After");
    Duration wait =
        seconds != null
            ? Duration.ofSeconds(seconds)
            : date != null ? Duration.between(Instant.now(), date) : Duration.ZERO;
    return Collections.min(List.of(wait, MAX_RETRY_AFTER));
  }
}
