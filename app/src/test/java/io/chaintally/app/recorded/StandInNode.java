package io.chaintally.app.recorded;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import io.chaintally.app.testing.Indexer;
import io.chaintally.chains.Scope;
import io.chaintally.ingest.SourceBlock;
import io.chaintally.ingest.evm.EvmSettings;
import io.chaintally.ingest.evm.EvmSource;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.simnode.Faults;
import io.chaintally.simnode.Json;
import io.chaintally.simnode.JsonRpcServer;
import io.chaintally.simnode.RpcCall;
import io.chaintally.simnode.RpcError;
import io.chaintally.simnode.RpcHandler;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Serves given blocks over JSON-RPC. Like a pruned node, it has no state unless it is told some.
 */
final class StandInNode implements RpcHandler, AutoCloseable {
  private final long chainId;
  private final Map<String, Function<RpcCall, Object>> state = new ConcurrentHashMap<>();
  private final Multiset<String> calls = ConcurrentHashMultiset.create();
  private final JsonRpcServer server;
  private volatile List<Answers> chain;
  private volatile JsonNode callTraces;
  private Scope scope = Scope.FULL;

  StandInNode(long chainId, List<Answers> chain) {
    this.chainId = chainId;
    this.chain = chain;
    server = new JsonRpcServer(this, new Faults(0), 0);
  }

  void serve(List<Answers> otherChain) {
    chain = otherChain;
  }

  void on(String method, Function<RpcCall, Object> result) {
    state.put(method, result);
  }

  /**
   * For a chain of one block, which is then indexed with internal transfers. Null for no tracer.
   */
  void traceCalls(JsonNode traces) {
    callTraces = traces;
    scope = Scope.FULL_WITH_INTERNAL;
  }

  int callsOf(String method) {
    return calls.count(method);
  }

  Indexer startIndexer() throws Exception {
    return Indexer.of(server.url()).scope(scope).from(chain.get(0).height()).start();
  }

  void awaitHead(Indexer indexer) {
    Answers head = Iterables.getLast(chain);
    indexer.awaitBlock(head.height(), head.hash());
  }

  /** The whole chain, as ingest reads it. */
  List<SourceBlock> fetch() {
    RpcClient rpc = new RpcClient(List.of(new Provider(server.url().toString())), null);
    EvmSettings settings = new EvmSettings(null, EvmSettings.DEFAULT_REORG_DEPTH, Set.of(), scope);
    try (EvmSource source = new EvmSource(rpc, settings)) {
      source.open(Map.of(), chain.get(0).height());
      return source.fetch(chain.get(0).height(), chain.size());
    }
  }

  @Override
  public byte[] answer(RpcCall call) {
    calls.add(call.method());
    Optional<Answers> named = find(call.param(0).asText());
    return Json.bytes(
        switch (call.method()) {
          case "eth_chainId" -> Answers.hex(chainId);
          case "eth_getBlockByNumber" ->
              named.map(call.param(1).asBoolean() ? Answers::block : this::header).orElse(null);
          case "eth_getBlockReceipts" -> named.map(Answers::receipts).orElse(null);
          case "debug_traceBlockByHash" ->
              call.param(1).path("tracer").asText().equals("callTracer")
                  ? Optional.ofNullable(callTraces)
                      .orElseThrow(() -> RpcError.noSuchMethod(call.method()))
                  : named
                      .map(Answers::diffs)
                      .filter(JsonNode::isArray)
                      .orElseThrow(
                          () ->
                              callTraces == null
                                  ? RpcError.noSuchMethod(call.method())
                                  : RpcError.server("tracer not found"));
          default ->
              Optional.ofNullable(state.get(call.method()))
                  .map(result -> result.apply(call))
                  .orElseThrow(() -> RpcError.server("missing trie node"));
        });
  }

  @Override
  public void close() {
    server.close();
  }

  private Optional<Answers> find(String name) {
    return name.equals("latest")
        ? Optional.of(Iterables.getLast(chain))
        : chain.stream()
            .filter(each -> name.equals(each.hash()) || name.equals(Answers.hex(each.height())))
            .findFirst();
  }

  private JsonNode header(Answers answers) {
    ObjectNode header = answers.block().deepCopy();
    return header.without("transactions");
  }
}
