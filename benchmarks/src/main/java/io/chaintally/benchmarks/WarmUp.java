package io.chaintally.benchmarks;

import io.chaintally.simnode.evm.EvmNode;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** Exercises the node, so that the first contestant does not share the CPU with its compiler. */
final class WarmUp {
  private static final int REQUESTS = 2_000;
  private static final String BATCH =
      """
      [{"jsonrpc": "2.0", "id": 1, "method": "eth_getBlockByNumber", "params": ["BLOCK", true]},
       {"jsonrpc": "2.0", "id": 2, "method": "eth_getBlockReceipts", "params": ["BLOCK"]},
       {"jsonrpc": "2.0", "id": 3, "method": "eth_getLogs",
        "params": [{"fromBlock": "BLOCK", "toBlock": "BLOCK"}]}]
      """;

  private WarmUp() {}

  static void run(EvmNode node, int blocks) throws IOException, InterruptedException {
    for (int i = 0; i < REQUESTS; i++) {
      String batch = BATCH.replace("BLOCK", "0x" + Integer.toHexString(1 + i % blocks));
      Loopback.HTTP.send(
          HttpRequest.newBuilder(node.url())
              .POST(HttpRequest.BodyPublishers.ofString(batch))
              .build(),
          HttpResponse.BodyHandlers.discarding());
    }
  }
}
