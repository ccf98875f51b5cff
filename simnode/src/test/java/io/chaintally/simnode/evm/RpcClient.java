package io.chaintally.simnode.evm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.simnode.Json;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;

/** Asks a node over HTTP. */
record RpcClient(EvmNode node) {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  static Map<String, Object> request(int id, String method, Object... params) {
    return Map.of("jsonrpc", "2.0", "id", id, "method", method, "params", List.of(params));
  }

  HttpResponse<String> post(Object body) throws Exception {
    var publisher = HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body));
    return HTTP.send(
        HttpRequest.newBuilder(node.url()).POST(publisher).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  JsonNode send(Object body) throws Exception {
    return Json.read(post(body).body().getBytes(UTF_8));
  }

  JsonNode result(String method, Object... params) throws Exception {
    return send(request(1, method, params)).required("result");
  }

  String error(String method, Object... params) throws Exception {
    return send(request(1, method, params)).required("error").toString();
  }
}
