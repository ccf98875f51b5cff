package io.chaintally.api.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import io.javalin.http.Context;
import io.javalin.http.Header;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.NetworkChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;

/**
 * A stream that never blocks and holds one write at most. Jetty ends it when that write has not
 * moved for 30 s.
 */
final class Connection implements WriteListener, AsyncListener {
  static final String MEDIA_TYPE = "text/event-stream";

  /** Only a write shows that the client has gone, and until then it counts as a listener. */
  private static final Duration HEARTBEAT = Duration.ofSeconds(3);

  /** The kernel would let it grow to megabytes. */
  private static final int SOCKET_BUFFER_BYTES = 128 << 10;

  private final ServletOutputStream out;
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private final Stopwatch quiet = Stopwatch.createStarted();
  private boolean open = true;
  private boolean unflushed;

  /** Takes over a request that is already asynchronous. */
  Connection(Context context, String greeting) throws IOException {
    NetworkChannel socket =
        (NetworkChannel)
            ServletContextRequest.getServletContextRequest(context.req())
                .getConnectionMetaData()
                .getConnection()
                .getEndPoint()
                .getTransport();
    socket.setOption(StandardSocketOptions.SO_SNDBUF, SOCKET_BUFFER_BYTES);
    context.contentType(MEDIA_TYPE).header(Header.CACHE_CONTROL, "no-store, no-transform");
    // Or nginx would hold the events back.
    context.header("X-Accel-Buffering", "no").header(Header.CONNECTION, "close");
    out = context.res().getOutputStream();
    out.write(("retry: 1000\n\n" + greeting).getBytes(UTF_8));
    out.flush();
    context.req().getAsyncContext().addListener(this);
    out.setWriteListener(this);
  }

  CompletableFuture<Void> closed() {
    return closed;
  }

  /** Whether the socket has taken all that was written. */
  synchronized boolean isReady() {
    return open && out.isReady();
  }

  /** Returns false, and writes nothing, unless it is ready. */
  synchronized boolean offer(String text) {
    if (!isReady()) {
      return false;
    }
    try {
      out.write(text.getBytes(UTF_8));
      quiet.reset().start();
      unflushed = true;
      onWritePossible();
    } catch (IOException gone) {
      close();
    }
    return true;
  }

  synchronized void keepAlive() {
    if (quiet.elapsed().compareTo(HEARTBEAT) >= 0) {
      offer(":\n\n");
    }
  }

  /** Jetty reuses a response that has ended, so nothing may be written from here on. */
  synchronized void close() {
    open = false;
    closed.complete(null);
  }

  @Override
  public synchronized void onWritePossible() throws IOException {
    if (unflushed && isReady()) {
      unflushed = false;
      out.flush();
    }
  }

  @Override
  public void onError(Throwable error) {
    close();
  }

  @Override
  public void onError(AsyncEvent event) {
    close();
  }

  @Override
  public void onTimeout(AsyncEvent event) {
    close();
  }

  @Override
  public void onComplete(AsyncEvent event) {
    close();
  }

  @Override
  public void onStartAsync(AsyncEvent event) {}
}
