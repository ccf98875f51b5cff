package io.chaintally.ingest.evm;

import static io.chaintally.ingest.evm.JsonFields.expect;
import static io.chaintally.ingest.evm.JsonFields.nextField;
import static io.chaintally.ingest.evm.JsonFields.number;
import static io.chaintally.ingest.evm.JsonFields.word;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.chaintally.chains.evm.Hex;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.schemas.Amounts;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.math.BigInteger;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The small questions that an EVM node answers. */
public record EvmNode(RpcClient rpc) {
  record Header(long height, String hash, Instant time) {}

  static String quantity(long value) {
    return "0x" + Long.toHexString(value);
  }

  /** Checks that every provider answers, and that all serve one chain. Returns its id. */
  public long connect() {
    Map<Long, Provider> chains = new LinkedHashMap<>();
    for (Provider provider : rpc.providers()) {
      try (RpcClient alone = new RpcClient(List.of(provider), null)) {
        Call call = Call.of("eth_chainId");
        chains.put(
            alone.send(List.of(call), JsonFields::number).get(0).require("the chain id"), provider);
      } catch (NodeException e) {
        throw new Failure(
            "No EVM node answers at --rpc: " + e.getMessage(),
            "Check the URL and its key, and that the node serves JSON-RPC over HTTP",
            e);
      }
    }
    if (chains.size() > 1) {
      throw new Failure(
          "The --rpc nodes serve different chains: " + chains, "Pass nodes of one chain only");
    }
    return chains.keySet().iterator().next();
  }

  /** The native balance after the block with this hash. */
  public BigInteger balance(String address, String blockHash) {
    Call call = Call.of("eth_getBalance", address, Map.of("blockHash", blockHash));
    return Amounts.unsigned(
        rpc.at(Priority.USER)
            .send(List.of(call), JsonFields::quantity)
            .get(0)
            .require("the balance"));
  }

  Header header(String tag) {
    return headers(tag).get(0).require("the " + tag + " block");
  }

  List<Answer<Header>> headers(String... tags) {
    return rpc.send(
        Stream.of(tags).map(tag -> Call.of("eth_getBlockByNumber", tag, false)).toList(),
        EvmNode::readHeader);
  }

  private static Header readHeader(JsonParser json) throws IOException {
    expect(json, JsonToken.START_OBJECT);
    Long height = null;
    Long seconds = null;
    String hash = null;
    for (String field; (field = nextField(json)) != null; ) {
      switch (field) {
        case "number" -> height = number(json);
        case "hash" -> hash = Hex.of(word(json));
        case "timestamp" -> seconds = number(json);
        default -> json.skipChildren();
      }
    }
    if (height == null || hash == null || seconds == null) {
      throw new NodeException("the node sent a block without its number, hash or time");
    }
    return new Header(height, hash, Instant.ofEpochSecond(seconds));
  }
}
