package io.chaintally.app.testing;

import io.chaintally.api.Network;
import io.chaintally.app.AskedNode;
import io.chaintally.ingest.evm.EvmNode;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.simnode.Faults;
import io.chaintally.simnode.Json;
import io.chaintally.simnode.JsonRpcServer;
import io.chaintally.simnode.RpcCall;
import io.chaintally.simnode.RpcError;
import io.chaintally.simnode.RpcHandler;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A provider with a key in its URL, which answers as a test says, and else as a simulated node. */
public final class Front implements RpcHandler, AutoCloseable {
  public static final String KEY = "key-of-the-provider";

  private final RpcHandler node;
  private final Function<RpcCall, @Nullable Object> answers;
  private final List<RpcCall> calls = new CopyOnWriteArrayList<>();
  private final JsonRpcServer server;
  private final RpcClient rpc;

  /** The function may throw an {@link RpcError}, and gives null to leave a call to the node. */
  public Front(RpcHandler node, Function<RpcCall, @Nullable Object> answers) {
    this.node = node;
    this.answers = answers;
    server = new JsonRpcServer(this, new Faults(1), 0);
    rpc = new RpcClient(List.of(new Provider(server.url() + "?key=" + KEY)), null);
  }

  public Network.Node asked() {
    return new AskedNode(new EvmNode(rpc));
  }

  public List<RpcCall> calls() {
    return calls;
  }

  @Override
  public byte[] answer(RpcCall call) {
    calls.add(call);
    Object answer = answers.apply(call);
    return answer == null ? node.answer(call) : Json.bytes(answer);
  }

  @Override
  public int batchLimit() {
    return node.batchLimit();
  }

  @Override
  public void close() {
    rpc.close();
    server.close();
  }
}
