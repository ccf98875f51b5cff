package io.chaintally.app.bitcoin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import io.chaintally.app.testing.Indexer;
import io.chaintally.ingest.bitcoin.BitcoinSettings;
import io.chaintally.simnode.Faults;
import io.chaintally.simnode.Json;
import io.chaintally.simnode.JsonRpcServer;
import io.chaintally.simnode.RpcCall;
import io.chaintally.simnode.RpcError;
import io.chaintally.simnode.RpcHandler;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Serves given blocks as a Core-style node. It has the hashes of some others, and no more. */
final class StandInNode implements RpcHandler, AutoCloseable {
  static final String MAIN = "000000000019d6689c085ae165831e934ff763ae46a2a6c172b3f1b60a8ce26f";

  /**
   * @param raw as hex
   * @param described what it gives for verbosity 3
   */
  record Served(long height, String hash, String raw, String described) {}

  /** Hex by id, as with -txindex. */
  final Map<String, String> transactions = new ConcurrentHashMap<>();

  private final String program;
  private final Map<Long, String> hashes;
  private final JsonRpcServer server;
  private volatile List<Served> chain;

  StandInNode(String program, Map<Long, String> otherHashes, List<Served> chain) {
    this.program = program;
    this.chain = chain;
    hashes = otherHashes;
    server = new JsonRpcServer(this, new Faults(0), 0);
  }

  URI url() {
    return server.url();
  }

  void serve(List<Served> otherChain) {
    chain = otherChain;
  }

  /** Indexes all its blocks, with no word on which chain they are of. */
  Indexer index() throws Exception {
    Indexer indexer =
        new BitcoinSetup().start(BitcoinSettings.of(null, url()), chain.get(0).height());
    awaitHead(indexer);
    return indexer;
  }

  void awaitHead(Indexer indexer) {
    indexer.awaitBlock(Iterables.getLast(chain).height(), Iterables.getLast(chain).hash());
  }

  @Override
  public byte[] answer(RpcCall call) {
    String named = call.param(0).asText();
    Optional<Served> block =
        chain.stream()
            .filter(each -> named.equals(each.hash()) || named.equals(Long.toString(each.height())))
            .findFirst();
    if (call.method().equals("getblock") && call.param(1).asInt() == 3) {
      return block.orElseThrow().described().getBytes(UTF_8);
    }
    Optional<?> result =
        switch (call.method()) {
          case "getnetworkinfo" -> Optional.of(Map.of("subversion", program));
          case "getbestblockhash" -> Optional.of(Iterables.getLast(chain).hash());
          case "getblockhash" ->
              block
                  .map(Served::hash)
                  .or(() -> Optional.ofNullable(hashes.get(call.param(0).asLong())));
          case "getblockheader" -> block.map(found -> Map.of("height", found.height(), "time", 0));
          case "getblock" -> block.map(Served::raw);
          case "getrawtransaction" -> Optional.ofNullable(transactions.get(named));
          default -> throw RpcError.noSuchMethod(call.method());
        };
    return Json.bytes(result.orElseThrow(() -> new RpcError(-5, "Not found")));
  }

  @Override
  public void close() {
    server.close();
  }
}
