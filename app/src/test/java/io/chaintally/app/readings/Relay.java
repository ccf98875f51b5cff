package io.chaintally.app.readings;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.simnode.Faults;
import io.chaintally.simnode.Json;
import io.chaintally.simnode.JsonRpcServer;
import io.chaintally.simnode.RpcCall;
import io.chaintally.simnode.RpcError;
import io.chaintally.simnode.RpcHandler;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.NodeOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** A simulated node that counts the readings asked of it, and whose answers a test can replace. */
final class Relay implements RpcHandler, AutoCloseable {
  private final OkHttpClient http = new OkHttpClient();
  private final AtomicInteger readings = new AtomicInteger();
  private final EvmNode node;
  private final JsonRpcServer server;
  private volatile Function<RpcCall, String> override = call -> null;

  Relay(EvmChain chain, NodeOptions options) {
    node = EvmNode.start(chain, options);
    server = new JsonRpcServer(this, new Faults(0), 0);
  }

  URI url() {
    return server.url();
  }

  RpcClient client() {
    return new RpcClient(List.of(new Provider(url().toString())), null);
  }

  void setOptions(NodeOptions options) {
    node.setOptions(options);
  }

  /** Gives a result, throws an error, or gives null to let the node answer. */
  void override(Function<RpcCall, String> answer) {
    override = answer;
  }

  /** Contract calls and balances that were asked for at a block's hash. */
  int readings() {
    return readings.get();
  }

  @Override
  public byte[] answer(RpcCall call) {
    if (call.method().matches("eth_call|eth_getBalance") && call.param(1).has("blockHash")) {
      readings.incrementAndGet();
    }
    String replaced = override.apply(call);
    if (replaced != null) {
      return Json.bytes(replaced);
    }
    byte[] body =
        Json.bytes(
            Map.of("jsonrpc", "2.0", "id", 1, "method", call.method(), "params", call.params()));
    Request request =
        new Request.Builder()
            .url(node.url().toString())
            .post(RequestBody.create(body, MediaType.get("application/json")))
            .build();
    try (Response response = http.newCall(request).execute()) {
      JsonNode answer = Json.read(response.body().bytes());
      if (answer.has("error")) {
        throw new RpcError(answer.at("/error/code").asInt(), answer.at("/error/message").asText());
      }
      return Json.bytes(answer.get("result"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    server.close();
    node.close();
  }
}
