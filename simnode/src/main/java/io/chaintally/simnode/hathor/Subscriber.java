package io.chaintally.simnode.hathor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.chaintally.simnode.Json;
import io.javalin.websocket.WsContext;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One client of the event socket, with the window and the rewinding ACK of hathor-core. */
final class Subscriber {
  private final WsContext socket;
  private final HathorNode node;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(new ThreadFactoryBuilder().setDaemon(true).build());
  private final AtomicBoolean isDue = new AtomicBoolean();
  private final Queue<String> requests = new ConcurrentLinkedQueue<>();

  /** -1 for none, as the next. */
  private int acknowledged = -1;

  private int sent = -1;
  private int window;
  private boolean isActive;

  Subscriber(WsContext socket, HathorNode node) {
    this.socket = socket;
    this.node = node;
  }

  void receive(String request) {
    requests.add(request);
    wake();
  }

  synchronized void wake() {
    if (!isDue.getAndSet(true) && !thread.isShutdown()) {
      thread.execute(this::serve);
    }
  }

  synchronized void close() {
    thread.shutdown();
  }

  void cut() {
    socket.session.disconnect();
  }

  private void serve() {
    isDue.set(false);
    try {
      while (socket.session.isOpen()) {
        String request = requests.poll();
        if (request != null) {
          handle(request);
        } else if (isActive && sent - acknowledged < window && sent + 1 < node.queueLength()) {
          sendNext();
        } else {
          return;
        }
      }
    } catch (Exception gone) {
      cut();
    }
  }

  private void sendNext() {
    String message = node.message(++sent);
    StreamFault fault = node.drawFault();
    if (fault == null) {
      socket.send(message);
      return;
    }
    switch (fault) {
      case DISCONNECT -> cut();
      case CUT_OFF -> socket.send(message.substring(0, message.length() / 2));
      case SKIP -> {
        // Nothing would show that the newest is missing.
        if (sent + 1 == node.queueLength() || sent - acknowledged == window) {
          socket.send(message);
        } else {
          socket.send(node.message(++sent));
        }
      }
      case REPEAT -> {
        socket.send(message);
        socket.send(node.message(Math.max(0, sent - 1)));
      }
    }
  }

  private void handle(String text) throws IOException {
    JsonNode request = Json.read(text.getBytes(UTF_8));
    String error =
        switch (request.path("type").asText()) {
          case "START_STREAM" -> start(request);
          case "ACK" -> acknowledge(request);
          case "STOP_STREAM" -> stop();
          default -> "VALIDATION_ERROR";
        };
    if (error != null) {
      socket.send(
          Json.object()
              .put("type", error)
              .put("invalid_request", text)
              .putNull("error_message")
              .toString());
    }
  }

  private @Nullable String start(JsonNode request) {
    if (isActive) {
      return "STREAM_IS_ACTIVE";
    }
    int after = request.path("last_ack_event_id").asInt(-1);
    if (acknowledged >= 0 && after <= acknowledged) {
      return "ACK_TOO_SMALL";
    }
    isActive = true;
    resume(after, request);
    return null;
  }

  private @Nullable String acknowledge(JsonNode request) {
    int id = request.path("ack_event_id").asInt();
    if (!isActive) {
      return "STREAM_IS_INACTIVE";
    } else if (id <= acknowledged) {
      return "ACK_TOO_SMALL";
    } else if (id > sent) {
      return "ACK_TOO_LARGE";
    }
    resume(id, request);
    return null;
  }

  private @Nullable String stop() {
    boolean wasActive = isActive;
    isActive = false;
    return wasActive ? null : "STREAM_IS_INACTIVE";
  }

  private void resume(int after, JsonNode request) {
    acknowledged = after;
    sent = after;
    window = request.path("window_size").asInt();
  }
}
