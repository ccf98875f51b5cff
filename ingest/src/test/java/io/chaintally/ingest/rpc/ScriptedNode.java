package io.chaintally.ingest.rpc;

import io.chaintally.simnode.Faults;
import io.chaintally.simnode.Json;
import io.chaintally.simnode.JsonRpcServer;
import io.chaintally.simnode.RpcCall;
import io.chaintally.simnode.RpcHandler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node that echoes each call's first parameter, unless it is told otherwise. */
final class ScriptedNode implements RpcHandler, AutoCloseable {
  /** This call is answered only once it is released. */
  static final String HOLD = "hold";

  final Faults faults = new Faults(1);
  final List<String> seen = new CopyOnWriteArrayList<>();
  final Semaphore releases = new Semaphore(0);
  volatile Function<RpcCall, @Nullable Object> script = call -> call.param(0);
  volatile int batchLimit = 1_000;
  volatile Duration latency = Duration.ZERO;

  private final JsonRpcServer server = new JsonRpcServer(this, faults, 0);

  static RpcClient clientOf(ScriptedNode... nodes) {
    return new RpcClient(Stream.of(nodes).map(ScriptedNode::provider).toList(), null);
  }

  String url() {
    return server.url().toString();
  }

  Provider provider() {
    return new Provider(url());
  }

  void failWith(int code, String message) {
    script =
        call -> {
          throw new io.chaintally.simnode.RpcError(code, message);
        };
  }

  void echo() {
    script = call -> call.param(0);
  }

  @Override
  public byte[] answer(RpcCall call) {
    seen.add(call.param(0).asText());
    if (call.method().equals(HOLD)) {
      releases.acquireUninterruptibly();
    }
    return Json.bytes(script.apply(call));
  }

  @Override
  public int batchLimit() {
    return batchLimit;
  }

  @Override
  public Duration latency() {
    return latency;
  }

  @Override
  public void close() {
    releases.release(1_000);
    server.close();
  }
}
