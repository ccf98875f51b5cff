package io.chaintally.simnode.bitcoin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import io.chaintally.simnode.Fault;
import io.chaintally.simnode.Faults;
import io.chaintally.simnode.Json;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.http.Context;
import io.javalin.http.ServiceUnavailableResponse;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The routes of Esplora that an indexer and a wallet ask, under /api. */
final class Esplora implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final int PAGE = 25;

  /** Null is HTTP 404. Bytes go as they are, text as plain text, and a tree as JSON. */
  private interface Answer {
    Optional<?> to(Context request, @Nullable Fault fault);
  }

  private final BitcoinChain chain;
  private final Faults faults;
  private final Lookups lookups;
  private final Javalin http;

  Esplora(BitcoinChain chain, Faults faults, Lookups lookups) {
    this.lookups = lookups;
    this.chain = chain;
    this.faults = faults;
    Map<String, Answer> routes =
        new HashMap<>(
            Map.of(
                "/blocks/tip/hash", (request, fault) -> Optional.of(chain.head().hash()),
                "/blocks/tip/height",
                    (request, fault) -> Optional.of(Long.toString(chain.height())),
                "/block-height/{height}",
                    (request, fault) ->
                        chain
                            .find(Long.parseLong(request.pathParam("height")))
                            .map(BitcoinBlock::hash),
                "/block/{hash}", (request, fault) -> block(request).map(Esplora::describe),
                "/block/{hash}/raw",
                    (request, fault) ->
                        block(request)
                            .filter(block -> fault != Fault.NULL_RESULT)
                            .map(block -> block.raw(fault)),
                "/block/{hash}/txs/{start}",
                    (request, fault) ->
                        block(request)
                            .flatMap(
                                block ->
                                    page(
                                        block,
                                        Integer.parseInt(request.pathParam("start")),
                                        fault)),
                "/scripthash/{hash}",
                    (request, fault) -> Optional.of(sums(request.pathParam("hash")))));
    Map<String, Answer> ofWallets =
        Map.of(
            "/address/{address}", (request, fault) -> Optional.of(statistics(request)),
            "/address/{address}/txs/chain", (request, fault) -> Optional.of(historyPage(request)),
            "/address/{address}/txs/chain/{last}",
                (request, fault) -> Optional.of(historyPage(request)),
            "/tx/{id}", (request, fault) -> transaction(request.pathParam("id")));
    routes.putAll(ofWallets);
    http =
        Javalin.create(
                config -> {
                  config.startup.showJavalinBanner = false;
                  config.startup.showOldJavalinVersionWarning = false;
                  config.http.compressionStrategy = CompressionStrategy.NONE;
                  routes.forEach(
                      (path, answer) ->
                          config.routes.get("/api" + path, request -> serve(request, answer)));
                })
            .start(HOST, 0);
  }

  URI url() {
    return URI.create("http://" + HOST + ":" + http.port() + "/api");
  }

  @Override
  public void close() {
    http.stop();
  }

  private void serve(Context request, Answer answer) {
    faults.pass(
        request,
        fault -> {
          Object found = answer.to(request, fault.orElse(null)).orElse(null);
          if (found == null) {
            request.status(404);
            return "Block not found".getBytes(UTF_8);
          }
          request.contentType(
              found instanceof JsonNode
                  ? "application/json"
                  : found instanceof String ? "text/plain" : "application/octet-stream");
          return found instanceof byte[] bytes ? bytes : found.toString().getBytes(UTF_8);
        });
  }

  private Optional<BitcoinBlock> block(Context request) {
    return chain.find(request.pathParam("hash"));
  }

  private static JsonNode describe(BitcoinBlock block) {
    ObjectNode json =
        Json.object()
            .put("id", block.hash())
            .put("height", block.height())
            .put("version", BitcoinBlock.VERSION);
    json.put("timestamp", block.time().getEpochSecond())
        .put("tx_count", block.transactions().size())
        .put("merkle_root", block.merkleRoot());
    return json.put("previousblockhash", block.height() == 0 ? null : block.parent());
  }

  private static Optional<JsonNode> page(BitcoinBlock block, int start, @Nullable Fault fault) {
    if (start % PAGE != 0 || start >= block.transactions().size()) {
      return Optional.empty();
    }
    ArrayNode page = Json.array();
    for (Tx transaction : Lists.partition(block.transactions(), PAGE).get(start / PAGE)) {
      page.add(describe(transaction, block));
    }
    if (fault == Fault.SHORT_BLOCK) {
      page.remove(page.size() - 1);
    }
    return Optional.of(page);
  }

  private static JsonNode describe(Tx transaction, BitcoinBlock block) {
    ObjectNode json = Json.object().put("txid", transaction.id()).put("fee", transaction.fee());
    ArrayNode inputs = json.putArray("vin");
    if (transaction.spent().isEmpty()) {
      inputs
          .addObject()
          .put("txid", Tx.NO_HASH)
          .put("vout", 0xffff_ffffL)
          .put("is_coinbase", true)
          .putNull("prevout");
    }
    for (Output spent : transaction.spent()) {
      inputs
          .addObject()
          .put("txid", spent.transaction())
          .put("vout", spent.index())
          .put("is_coinbase", false)
          .set("prevout", describe(spent));
    }
    json.putArray("vout").addAll(Lists.transform(transaction.outputs(), Esplora::describe));
    json.putObject("status")
        .put("confirmed", true)
        .put("block_height", block.height())
        .put("block_hash", block.hash())
        .put("block_time", block.time().getEpochSecond());
    return json;
  }

  private JsonNode statistics(Context request) {
    List<Lookups.Entry> history = history(request);
    ObjectNode answer = Json.object().put("address", request.pathParam("address"));
    answer
        .putObject("chain_stats")
        .put("tx_count", history.size())
        .put("funded_txo_sum", history.stream().mapToLong(Lookups.Entry::funded).sum())
        .put("spent_txo_sum", history.stream().mapToLong(Lookups.Entry::spent).sum());
    return answer;
  }

  private JsonNode historyPage(Context request) {
    List<Lookups.Entry> history = lookups.listed(history(request));
    String last = request.pathParamMap().get("last");
    int seen = Lists.transform(history, entry -> entry.transaction().id()).indexOf(last) + 1;
    return Json.array()
        .addAll(
            history.stream()
                .skip(seen)
                .limit(PAGE)
                .map(one -> describe(one.transaction(), one.block()))
                .toList());
  }

  private List<Lookups.Entry> history(Context request) {
    return lookups.history(lookups.named(request.pathParam("address"), false));
  }

  private Optional<JsonNode> transaction(String id) {
    if (lookups.fails(id)) {
      throw new ServiceUnavailableResponse();
    }
    return lookups.transaction(id).map(one -> describe(one.transaction(), one.block()));
  }

  private static JsonNode describe(Output output) {
    ObjectNode json =
        Json.object().put("scriptpubkey", output.script().hex()).put("value", output.amount());
    Optional.ofNullable(output.script().address())
        .ifPresent(address -> json.put("scriptpubkey_address", address));
    return json;
  }

  private JsonNode sums(String scriptHash) {
    List<Tx> all =
        LongStream.rangeClosed(0, chain.height())
            .mapToObj(chain::at)
            .flatMap(block -> block.transactions().stream())
            .toList();
    ObjectNode answer = Json.object().put("scripthash", scriptHash);
    ObjectNode sums = answer.putObject("chain_stats");
    Map.<String, Function<Tx, List<Output>>>of(
            "funded_txo_sum", Tx::outputs, "spent_txo_sum", Tx::spent)
        .forEach(
            (name, side) ->
                sums.put(
                    name,
                    all.stream()
                        .flatMap(each -> side.apply(each).stream())
                        .filter(
                            output ->
                                output.isSpendable() && output.script().sha256().equals(scriptHash))
                        .mapToLong(Output::amount)
                        .sum()));
    return answer;
  }
}
