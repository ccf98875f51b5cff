package io.chaintally.app.scopes;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import io.chaintally.simnode.Faults;
import io.chaintally.simnode.Json;
import io.chaintally.simnode.JsonRpcServer;
import io.chaintally.simnode.RpcCall;
import io.chaintally.simnode.RpcHandler;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.NodeOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.function.Consumer;

/** A provider in front of a simulated node. It counts calls, and does to logs what a test says. */
final class Gateway implements RpcHandler, AutoCloseable {
  /** One eth_getLogs call and its true answer. The heights are -1 for a call by block hash. */
  record Search(long from, long to, int contracts, List<JsonNode> logs) {
    long span() {
      return to - from + 1;
    }
  }

  private final EvmNode node;
  private final JsonRpcServer server;
  private final Multiset<String> calls = ConcurrentHashMultiset.create();
  private final Faults faults = new Faults(7);
  private volatile Consumer<Search> habit = search -> {};

  Gateway(EvmChain chain) {
    this(chain, NodeOptions.defaults().withFinalityDepth(8));
  }

  Gateway(EvmChain chain, NodeOptions options) {
    node = EvmNode.start(chain, options);
    server = new JsonRpcServer(this, faults, 0);
  }

  static long heightOf(JsonNode log) {
    return Long.decode(log.get("blockNumber").asText());
  }

  URI url() {
    return server.url();
  }

  Faults faults() {
    return faults;
  }

  /** It may change the logs, or throw an error. */
  void treatLogs(Consumer<Search> how) {
    habit = how;
  }

  int calls(String method) {
    return calls.count(method);
  }

  @Override
  public byte[] answer(RpcCall call) {
    calls.add(call.method());
    byte[] answer = node.handler().answer(call);
    if (!call.method().equals("eth_getLogs")) {
      return answer;
    }
    JsonNode filter = call.param(0);
    try {
      Search search =
          new Search(
              Long.decode(filter.path("fromBlock").asText("-1")),
              Long.decode(filter.path("toBlock").asText("-1")),
              filter.path("address").size(),
              Lists.newArrayList(Json.read(answer)));
      habit.accept(search);
      return Json.bytes(search.logs());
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
