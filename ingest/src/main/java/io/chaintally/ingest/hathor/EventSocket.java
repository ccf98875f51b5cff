package io.chaintally.ingest.hathor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import okhttp3.Response;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import org.jspecify.annotations.Nullable;

/** One connection to the event queue. It passes each event on once, in order, on its own thread. */
final class EventSocket extends WebSocketListener implements AutoCloseable {
  private final NodeClient node;
  private final int window;
  private final Consumer<Message> onEvent;
  private final Consumer<RuntimeException> onEnd;
  private final AtomicBoolean ended = new AtomicBoolean();
  private final WebSocket socket;
  private volatile long received;
  private long acknowledged;

  /**
   * Connects in the background.
   *
   * @param window how many events the node sends before it waits for {@link #askForMore}
   * @param onEnd hears once why no more events come, unless this is closed first
   */
  EventSocket(
      NodeClient node,
      long firstEvent,
      int window,
      Consumer<Message> onEvent,
      Consumer<RuntimeException> onEnd) {
    this.node = node;
    this.window = window;
    this.onEvent = onEvent;
    this.onEnd = onEnd;
    acknowledged = firstEvent - 1;
    received = acknowledged;
    socket = node.openSocket(this);
    socket.send(
        "{\"type\":\"START_STREAM\",\"last_ack_event_id\":%s,\"window_size\":%s}"
            .formatted(firstEvent == 0 ? null : firstEvent - 1, window));
  }

  /** An ACK sends the node back to the event that it names, so it waits for the window's last. */
  synchronized void askForMore() {
    long last = received;
    if (last - acknowledged >= window) {
      acknowledged = last;
      socket.send(
          "{\"type\":\"ACK\",\"ack_event_id\":%s,\"window_size\":%s}".formatted(last, window));
    }
  }

  @Override
  public void onMessage(WebSocket from, String text) {
    try {
      Message message = Message.parse(text.getBytes(UTF_8));
      long id = message.id();
      if (id > received + 1) {
        throw node.failed("skipped event " + (received + 1));
      }
      if (id > received && !ended.get()) {
        received = id;
        onEvent.accept(message);
      }
    } catch (RuntimeException e) {
      end(from, () -> e);
    }
  }

  @Override
  public void onClosing(WebSocket from, int code, String reason) {
    end(from, () -> node.failed("closed its event socket"));
  }

  @Override
  public void onFailure(WebSocket from, Throwable error, @Nullable Response response) {
    end(
        from,
        () ->
            response == null
                ? node.silent(error)
                : node.failed("answered HTTP %d at /v1a/event_ws".formatted(response.code())));
  }

  @Override
  public void close() {
    ended.set(true);
    socket.cancel();
  }

  private void end(WebSocket from, Supplier<RuntimeException> why) {
    if (!ended.getAndSet(true)) {
      from.cancel();
      onEnd.accept(why.get());
    }
  }
}
