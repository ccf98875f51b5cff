package io.chaintally.app.explorer;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigInteger;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What the node says of its canonical chain, in the chain's order. */
final class NodeAnswers {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  final List<JsonNode> blocks = new ArrayList<>();

  /** Each with its receipt's fields. */
  final List<JsonNode> transactions = new ArrayList<>();

  final List<JsonNode> logs = new ArrayList<>();

  private final URI url;

  NodeAnswers(URI url, long head) throws Exception {
    this.url = url;
    for (long height = 0; height <= head; height++) {
      String number = "0x" + Long.toHexString(height);
      JsonNode block = call("eth_getBlockByNumber", number, true);
      blocks.add(block);
      for (JsonNode receipt : call("eth_getBlockReceipts", number)) {
        int index = quantity(receipt, "transactionIndex").intValueExact();
        ObjectNode transaction = block.get("transactions").get(index).deepCopy();
        transactions.add(transaction.setAll((ObjectNode) receipt));
        receipt.get("logs").forEach(logs::add);
      }
    }
  }

  JsonNode call(String method, Object... parameters) throws Exception {
    String body =
        JSON.writeValueAsString(
            Map.of("jsonrpc", "2.0", "id", 1, "method", method, "params", parameters));
    HttpRequest request =
        HttpRequest.newBuilder(url)
            .version(HttpClient.Version.HTTP_1_1)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build();
    return JSON.readTree(HTTP.send(request, HttpResponse.BodyHandlers.ofString()).body())
        .required("result");
  }

  static BigInteger quantity(JsonNode object, String field) {
    return new BigInteger(object.required(field).asText().substring(2), 16);
  }
}
