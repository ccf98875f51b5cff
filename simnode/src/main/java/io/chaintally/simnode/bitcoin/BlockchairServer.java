package io.chaintally.simnode.bitcoin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.chaintally.simnode.Json;
import io.javalin.Javalin;
import io.javalin.http.Context;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Blockchair's dashboards for one chain. */
public final class BlockchairServer implements AutoCloseable {
  /** Far below the real limit, so that short histories take several pages. */
  private static final int PAGE = 10;

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final BitcoinChain chain;
  private final Lookups lookups;
  private final Map<String, String> aliases = new ConcurrentHashMap<>();
  private final Javalin http;

  /** The path names the chain, as bitcoin-cash or bitcoin/testnet does. */
  public BlockchairServer(BitcoinChain chain, String path) {
    this.chain = chain;
    lookups = new Lookups(chain);
    Map<String, Function<Context, JsonNode>> routes =
        Map.of(
            "/stats", request -> Json.object().put("best_block_height", chain.height()),
            "/dashboards/block/{id}", this::block,
            "/dashboards/address/{id}", this::address,
            "/dashboards/transaction/{id}", this::transaction);
    http =
        Javalin.create(
                config -> {
                  config.startup.showJavalinBanner = false;
                  config.startup.showOldJavalinVersionWarning = false;
                  routes.forEach(
                      (route, data) ->
                          config.routes.get("/" + path + route, request -> serve(request, data)));
                })
            .start("127.0.0.1", 0);
  }

  public String url() {
    return "http://127.0.0.1:" + http.port();
  }

  public Lookups lookups() {
    return lookups;
  }

  /** Serves an owner under another chain's address too. */
  public void alias(String address, String owner) {
    aliases.put(address, owner);
  }

  @Override
  public void close() {
    http.stop();
  }

  private void serve(Context request, Function<Context, JsonNode> data) {
    int code = lookups.fails(request.pathParamMap().getOrDefault("id", "")) ? 435 : 200;
    ObjectNode answer = Json.object().set("data", code == 200 ? data.apply(request) : null);
    answer.putObject("context").put("code", code).put("state", chain.height());
    request.status(code).contentType("application/json").result(answer.toString());
  }

  private JsonNode block(Context request) {
    BitcoinBlock block = chain.at(Long.parseLong(request.pathParam("id")));
    ObjectNode data = Json.object();
    data.putObject(request.pathParam("id"))
        .putObject("block")
        .put("id", block.height())
        .put("hash", block.hash())
        .put("time", TIME.format(block.time()));
    return data;
  }

  /** Its first entry is a payment of 1 in the mempool, which its totals count. */
  private JsonNode address(Context request) {
    String address = request.pathParam("id");
    List<Lookups.Entry> history =
        lookups.history(lookups.named(aliases.getOrDefault(address, address), true));
    ArrayNode all = Json.array();
    all.addObject()
        .put("block_id", -1)
        .put("hash", "e".repeat(64))
        .put("time", TIME.format(chain.head().time()))
        .put("balance_change", 1);
    for (Lookups.Entry entry : lookups.listed(history)) {
      all.addObject()
          .put("block_id", entry.block().height())
          .put("hash", entry.transaction().id())
          .put("time", TIME.format(entry.block().time()))
          .put("balance_change", entry.funded() - entry.spent());
    }
    ObjectNode data = Json.object();
    ObjectNode dashboard = data.putObject(address);
    dashboard
        .putObject("address")
        .put("balance", Lookups.balance(history) + 1)
        .put("transaction_count", history.size() + 1);
    ArrayNode page = dashboard.putArray("transactions");
    int offset =
        Integer.parseInt(String.valueOf(request.queryParam("offset")).replaceFirst(",.*", ""));
    for (int i = offset; i < Math.min(offset + PAGE, all.size()); i++) {
      page.add(all.get(i));
    }
    return data;
  }

  private JsonNode transaction(Context request) {
    Lookups.Entry entry = lookups.transaction(request.pathParam("id")).orElse(null);
    if (entry == null) {
      return Json.array();
    }
    Tx found = entry.transaction();
    ObjectNode data = Json.object();
    ObjectNode dashboard = data.putObject(found.id());
    dashboard
        .putObject("transaction")
        .put("block_id", entry.block().height())
        .put("hash", found.id())
        .put("time", TIME.format(entry.block().time()))
        .put("is_coinbase", found.spent().isEmpty())
        .put("input_count", Math.max(1, found.spent().size()))
        .put("output_count", found.outputs().size())
        .put("fee", found.fee());
    Map.of("inputs", found.spent(), "outputs", found.outputs())
        .forEach(
            (side, outputs) -> {
              ArrayNode list = dashboard.putArray(side);
              outputs.forEach(
                  one ->
                      list.addObject()
                          .put("index", one.index())
                          .put("value", one.amount())
                          .put("script_hex", one.script().hex()));
            });
    return data;
  }
}
