package io.chaintally.simnode;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.google.common.util.concurrent.Uninterruptibles;
import io.javalin.Javalin;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Serves single and batch JSON-RPC calls over HTTP on loopback, faults included. */
public final class JsonRpcServer implements AutoCloseable {
  private static final String HOST = "127.0.0.1";

  private final RpcHandler handler;
  private final Faults faults;
  private final Javalin http;

  /** Starts listening; port 0 takes a free one. */
  public JsonRpcServer(RpcHandler handler, Faults faults, int port) {
    this.handler = handler;
    this.faults = faults;
    http =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.showOldJavalinVersionWarning = false;
              config.routes.post("/", this::serve);
              // Providers take their key in the path.
              config.routes.post("/*", this::serve);
            });
    http.start(HOST, port);
  }

  public URI url() {
    return URI.create("http://" + HOST + ":" + http.port());
  }

  @Override
  public void close() {
    http.stop();
  }

  private void serve(Context context) throws IOException {
    byte[] request = context.req().getInputStream().readAllBytes();
    if (faults.turnsAway(context)) {
      return;
    }
    Uninterruptibles.sleepUninterruptibly(handler.latency());
    Optional<Faults.Strike> strike = faults.draw();
    Fault fault = strike.map(Faults.Strike::fault).orElse(null);
    if (!Faults.failsAtGateway(context, fault)) {
      Random details = new Random(strike.map(Faults.Strike::seed).orElse(0L));
      send(context, answer(request, fault, details), fault == Fault.CUT_OFF_BODY);
    }
  }

  private List<byte[]> answer(byte[] body, @Nullable Fault fault, Random details) {
    JsonNode request;
    try {
      request = Json.read(body);
    } catch (IOException e) {
      return RpcReply.error(NullNode.instance, new RpcError(-32700, "parse error"));
    }
    return request.isArray() ? answerBatch(request, fault, details) : answerOne(request, fault);
  }

  private List<byte[]> answerBatch(JsonNode calls, @Nullable Fault fault, Random details) {
    if (calls.isEmpty()) {
      return RpcReply.error(NullNode.instance, new RpcError(-32600, "empty batch"));
    }
    if (calls.size() > handler.batchLimit()) {
      RpcError tooLarge = new RpcError(-32600, "batch too large");
      return RpcReply.batch(List.of(RpcReply.error(calls.get(0).path("id"), tooLarge)));
    }
    int victim = details.nextInt(calls.size());
    List<List<byte[]>> replies = new ArrayList<>();
    for (int i = 0; i < calls.size(); i++) {
      replies.add(answerOne(calls.get(i), i == victim ? fault : null));
    }
    if (fault == Fault.MISSING_BATCH_ENTRY) {
      replies.remove(victim);
    } else if (fault == Fault.SHUFFLED_BATCH) {
      Collections.shuffle(replies, details);
    }
    return RpcReply.batch(replies);
  }

  private List<byte[]> answerOne(JsonNode request, @Nullable Fault fault) {
    JsonNode id = request.path("id");
    if (fault == Fault.INTERNAL_ERROR) {
      return RpcReply.error(id, new RpcError(-32603, "internal error"));
    }
    RpcCall call = new RpcCall(request.path("method").asText(), request.path("params"), fault);
    try {
      return RpcReply.result(id, handler.answer(call));
    } catch (RpcError e) {
      return RpcReply.error(id, e);
    }
  }

  private static void send(Context context, List<byte[]> pieces, boolean cutOff)
      throws IOException {
    long whole = pieces.stream().mapToLong(piece -> piece.length).sum();
    long remaining = cutOff ? whole / 2 : whole;
    context.contentType("application/json");
    context.res().setContentLengthLong(remaining);
    // The servlet's own stream, because Javalin's would spend CPU on compression.
    OutputStream out = context.res().getOutputStream();
    for (int i = 0; remaining > 0; i++) {
      int length = (int) Math.min(remaining, pieces.get(i).length);
      out.write(pieces.get(i), 0, length);
      remaining -= length;
    }
  }
}
