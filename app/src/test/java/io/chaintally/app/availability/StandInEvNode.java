package io.chaintally.app.availability;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Longs;
import io.chaintally.app.embedded.Ports;
import io.chaintally.simnode.Json;
import io.chaintally.simnode.evm.EvmChain;
import io.javalin.Javalin;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * ev-node's StoreService as its proto/evnode/v1/state_rpc.proto defines it, in Connect's JSON:
 * 64-bit numbers are strings, zeros are left out, bytes are base64, and an error has a code.
 */
final class StandInEvNode implements AutoCloseable {
  private static final String SERVICE = "/key-in-path/evnode.v1.StoreService/";

  final Multiset<Long> asked = ConcurrentHashMultiset.create();
  final Set<Long> lacking = ConcurrentHashMap.newKeySet();
  final Set<Long> ofAnotherChain = ConcurrentHashMap.newKeySet();
  volatile long included;
  volatile long pruned;
  volatile boolean down;

  private final EvmChain chain;
  private final Javalin http;

  StandInEvNode(EvmChain chain) {
    this.chain = chain;
    http =
        Javalin.create(
                config -> {
                  config.startup.showJavalinBanner = false;
                  config.routes.before(
                      context -> {
                        if (down || !"application/json".equals(context.contentType())) {
                          context.status(down ? 502 : 415).skipRemainingHandlers();
                        }
                      });
                  config.routes.post(SERVICE + "GetBlock", this::block);
                  config.routes.post(SERVICE + "GetMetadata", this::metadata);
                })
            .start(Ports.LOOPBACK, 0);
  }

  static long headerHeight(long height) {
    return 8_000_000 + height / 6;
  }

  static long dataHeight(long height) {
    return headerHeight(height) + height % 2;
  }

  String url() {
    return "http://%s:%d/key-in-path".formatted(Ports.LOOPBACK, http.port());
  }

  @Override
  public void close() {
    http.stop();
  }

  private void block(Context context) throws IOException {
    long named = Json.read(context.bodyAsBytes()).path("height").asLong();
    long height = named == 0 ? chain.height() : named;
    asked.add(named);
    if (height <= pruned || height > chain.height() || lacking.contains(height)) {
      fail(context, 500, "internal", "failed to retrieve block data: datastore: key not found");
      return;
    }
    long seconds =
        chain.at(height).time().getEpochSecond() + (ofAnotherChain.contains(height) ? 60 : 0);
    ObjectNode answer = Json.object();
    answer
        .withObject("/block/header/header")
        .put("height", "" + height)
        .put("time", seconds + "987654321");
    if (height <= included) {
      answer
          .put("headerDaHeight", "" + headerHeight(height))
          .put("dataDaHeight", "" + dataHeight(height));
    }
    send(context, answer);
  }

  private void metadata(Context context) throws IOException {
    long value =
        Map.of("d", included, "lst-prnd-b", pruned)
            .getOrDefault(Json.read(context.bodyAsBytes()).path("key").asText(), 0L);
    if (value == 0) {
      fail(context, 404, "not_found", "datastore: key not found");
    } else {
      send(context, Json.object().put("value", Longs.toByteArray(Long.reverseBytes(value))));
    }
  }

  private static void fail(Context context, int status, String code, String message) {
    send(context.status(status), Json.object().put("code", code).put("message", message));
  }

  private static void send(Context context, JsonNode body) {
    context.contentType("application/json").result(Json.bytes(body));
  }
}
