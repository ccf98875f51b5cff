package io.chaintally.ingest.evm;

import static io.chaintally.ingest.evm.JsonFields.expect;
import static io.chaintally.ingest.evm.JsonFields.nextField;
import static io.chaintally.ingest.evm.JsonFields.number;
import static io.chaintally.ingest.evm.JsonFields.word;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.chaintally.chains.evm.Hex;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.schemas.Amounts;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The small questions that an EVM node answers. */
public record EvmNode(RpcClient rpc) {
  record Header(
      long height,
      String hash,
      Instant time,
      @Nullable String parentHash,
      @Nullable String bloom) {}

  static String quantity(long value) {
    return "0x" + Long.toHexString(value);
  }

  /**
   * Keeps providers of other chains out from now on, and returns the chain id of the first that
   * answers.
   *
   * @throws NodeException if none does
   */
  public long connect() {
    try {
      return EvmIdentity.chainIdIn(
          rpc.connect(one -> EvmIdentity.ofChain(new EvmNode(one)), EvmNode::heightNamedBy));
    } catch (NodeException e) {
      throw new NodeException(
          "No EVM node answers at --rpc: %s. Check the URL and its key, and that the node serves JSON-RPC over HTTP"
              .formatted(e.getMessage()),
          e);
    }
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

  /** The code at each address after that block, as hex, where the node gives it. */
  public Map<String, String> codes(List<String> addresses, String blockHash) {
    List<Call> calls =
        Lists.transform(
            addresses, address -> Call.of("eth_getCode", address, Map.of("blockHash", blockHash)));
    // Many come from an export, which must not hold up indexing.
    Priority priority = calls.size() == 1 ? Priority.USER : Priority.BACKGROUND;
    Iterator<Answer<ByteBuffer>> answers =
        rpc.at(priority).send(calls, JsonFields::bytes).iterator();
    Map<String, String> codes = new HashMap<>();
    for (String address : addresses) {
      ByteBuffer code = answers.next().result();
      if (code != null) {
        codes.put(address, Hex.of(code));
      }
    }
    return codes;
  }

  /** The hash of the node's block at this height. */
  public String hashAt(long height) {
    return headersAt(List.of(height)).get(0).hash();
  }

  List<Header> headersAt(List<Long> heights) {
    List<Call> calls =
        Lists.transform(
            heights, height -> Call.of("eth_getBlockByNumber", quantity(height), false));
    List<Header> headers = new ArrayList<>();
    for (Answer<Header> answer :
        rpc.send(
            calls,
            EvmNode::readHeader,
            (index, header) -> requireHeight(header.height(), heights.get(index)))) {
      headers.add(answer.require("block " + heights.get(headers.size())));
    }
    return headers;
  }

  static void requireHeight(long sent, long asked) {
    if (sent != asked) {
      throw new NodeException("the node sent block %d for %d".formatted(sent, asked));
    }
  }

  Header header(String tag) {
    return headers(tag).get(0).require("the " + tag + " block");
  }

  List<Answer<Header>> headers(String... tags) {
    return rpc.send(
        Stream.of(tags).map(tag -> Call.of("eth_getBlockByNumber", tag, false)).toList(),
        EvmNode::readHeader);
  }

  /** A block that is named by its hash is the same at every provider that has it. */
  private static long heightNamedBy(Call call) {
    Object block =
        switch (call.method()) {
          case "eth_getBlockByNumber", "eth_getBlockReceipts" ->
              Iterables.get(call.params(), 0, "latest");
          case "eth_call", "eth_getBalance", "eth_getCode" ->
              Iterables.get(call.params(), 1, "latest");
          case "eth_getLogs" ->
              call.params().get(0) instanceof Map<?, ?> filter ? filter.get("toBlock") : "";
          default -> "";
        };
    if ("latest".equals(block)) {
      return Long.MAX_VALUE;
    }
    return block instanceof String name && name.startsWith("0x") && name.length() < 18
        ? Long.decode(name)
        : -1;
  }

  private static Header readHeader(JsonParser json) throws IOException {
    expect(json, JsonToken.START_OBJECT);
    Long height = null;
    Long seconds = null;
    String hash = null;
    String parentHash = null;
    String bloom = null;
    for (String field; (field = nextField(json)) != null; ) {
      switch (field) {
        case "number" -> height = number(json);
        case "hash" -> hash = Hex.of(word(json));
        case "parentHash" -> parentHash = Hex.of(word(json));
        case "logsBloom" -> bloom = JsonFields.text(json);
        case "timestamp" -> seconds = number(json);
        default -> json.skipChildren();
      }
    }
    if (height == null || hash == null || seconds == null) {
      throw new NodeException("the node sent a block without its number, hash or time");
    }
    return new Header(height, hash, Instant.ofEpochSecond(seconds), parentHash, bloom);
  }
}
