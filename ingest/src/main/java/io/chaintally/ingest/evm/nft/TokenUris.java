package io.chaintally.ingest.evm.nft;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.ingest.rpc.RpcClient;
import java.math.BigInteger;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.web3j.utils.Numeric;

/** Asks a contract for an item's URI at the node's head, which even a pruned node has. */
final class TokenUris {
  private static final String TOKEN_URI = "0xc87b56dd";
  private static final String URI = "0x0e89341c";

  /** 30 million: some contracts draw their image in this call. */
  private static final String GAS = "0x1c9c380";

  private final RpcClient rpc;

  /** Such calls can be slow, so they go singly and leave the providers' other slots to blocks. */
  private final Semaphore slots = new Semaphore(2, true);

  TokenUris(RpcClient rpc) {
    this.rpc = rpc.at(Priority.BACKGROUND);
  }

  static String word(BigInteger id) {
    return Numeric.toHexStringNoPrefixZeroPadded(id, 64);
  }

  String read(String contract, BigInteger id, boolean erc1155) throws Miss, InterruptedException {
    Answer<JsonNode> answer = call(contract, (erc1155 ? URI : TOKEN_URI) + word(id));
    JsonNode result = answer.result();
    if (result == null) {
      throw answer.error() != null && answer.error().isRevert()
          ? new Miss(Miss.Kind.DOUBTFUL, "The contract has no URI for this item: the call reverts.")
          : Miss.retryable("The node could not run the call for the URI.");
    }
    String uri = decode(result.asText()).strip();
    if (uri.isEmpty()) {
      throw new Miss(
          Miss.Kind.DOUBTFUL, "The contract has no URI for this item: it gives no text.");
    }
    return uri;
  }

  private Answer<JsonNode> call(String contract, String data) throws Miss, InterruptedException {
    slots.acquire();
    try {
      return rpc.call("eth_call", Map.of("to", contract, "data", data, "gas", GAS), "latest");
    } catch (NodeException e) {
      throw Miss.retryable("The node did not answer the call for the URI.");
    } finally {
      slots.release();
    }
  }

  /** By hand, since web3j would make room for whatever length the contract claims. */
  private static String decode(String hex) {
    try {
      byte[] bytes = Numeric.hexStringToByteArray(hex);
      int start = new BigInteger(1, bytes, 0, 32).intValueExact();
      int length = new BigInteger(1, bytes, start, 32).intValueExact();
      return new String(bytes, start + 32, length, UTF_8).replace("\0", "");
    } catch (ArithmeticException | IndexOutOfBoundsException e) {
      return "";
    }
  }
}
