package io.chaintally.ingest.cosmos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import com.google.common.collect.Iterators;
import io.chaintally.chains.cosmos.CosmosNetwork;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.RefusedException;
import io.chaintally.ingest.rpc.ResultCheck;
import io.chaintally.ingest.rpc.ResultReader;
import io.chaintally.ingest.rpc.RpcClient;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The calls of CometBFT's RPC. Numbers travel as text. */
public record CometNode(RpcClient rpc) {
  /**
   * A node's own account of itself.
   *
   * @param height the newest block that it has run
   * @param hash of that block, if it is the newest that it has stored
   */
  record Status(String chainId, String version, long oldest, long height, @Nullable String hash) {}

  /**
   * Keeps providers of other chains out from now on.
   *
   * @throws NodeException if none answers
   */
  public void connect() {
    try {
      rpc.connect(
          one -> Map.of(CosmosNetwork.CHAIN_ID, new CometNode(one).status().chainId()),
          CometNode::heightNamedBy);
    } catch (NodeException e) {
      throw new NodeException(
          "No CometBFT node answers at --rpc: %s. Check the URL: it is that of the RPC, usually on port 26657, and not of the REST or gRPC server"
              .formatted(e.getMessage()),
          e);
    }
  }

  public String hashAt(long height) {
    return blocks(height, 1, null).get(0).hash;
  }

  Status status() {
    List<Answer<JsonNode>> answers =
        rpc.send(List.of(Call.of("status"), Call.of("abci_info")), ResultReader.TREE);
    JsonNode status = answers.get(0).require("its status");
    String chainId = status.at("/node_info/network").asText();
    long stored = status.at("/sync_info/latest_block_height").asLong(-1);
    if (chainId.isEmpty() || stored < 0) {
      throw new NodeException("the node's status lacks its chain or its height");
    }
    // A block is stored before it is run, and has no results and no state until then.
    JsonNode application = answers.get(1).result();
    long run =
        application == null ? stored : application.at("/response/last_block_height").asLong(stored);
    return new Status(
        chainId,
        status.at("/node_info/version").asText(),
        Math.max(1, status.at("/sync_info/earliest_block_height").asLong()),
        Math.min(stored, run),
        run < stored
            ? null
            : Strings.emptyToNull(status.at("/sync_info/latest_block_hash").asText()));
  }

  /** Null if no node has it. */
  @Nullable NodeBlock find(long height) {
    return ask(
            "block",
            height,
            1,
            NodeBlock::read,
            (index, block) -> requireHeight(block.height, height))
        .get(0)
        .result();
  }

  /** A null chain id is not checked. */
  List<NodeBlock> blocks(long from, int count, @Nullable String chainId) {
    ResultCheck<NodeBlock> check =
        (index, block) -> {
          requireHeight(block.height, from + index);
          if (chainId != null && !chainId.equals(block.chainId)) {
            throw new NodeException(
                "the node sent block %d of another chain".formatted(block.height));
          }
        };
    return required(ask("block", from, count, NodeBlock::read, check), "block ", from);
  }

  /** Of consecutive blocks. */
  List<BlockResults> results(List<NodeBlock> blocks) {
    long from = blocks.get(0).height;
    ResultCheck<BlockResults> check =
        (index, results) -> {
          requireHeight(results.height, from + index);
          if (results.outcomes.size() != blocks.get(index).transactions.size()) {
            // Either answer may be the short one, so the caller fetches both again.
            throw new NodeException(
                "the node's results do not fit the transactions of block " + results.height);
          }
        };
    return required(
        ask("block_results", from, blocks.size(), BlockResults::read, check),
        "the results of block ",
        from);
  }

  /** Fetched as it is read. Null if no node serves it. */
  @Nullable InputStream genesis() {
    try {
      JsonNode first = rpc.call("genesis_chunked", "0").result();
      if (first == null) {
        JsonNode whole = rpc.call("genesis").result();
        return whole == null ? null : new ByteArrayInputStream(whole.toString().getBytes(UTF_8));
      }
      Iterator<InputStream> chunks =
          IntStream.range(0, first.path("total").asInt())
              .mapToObj(number -> contentOf(number == 0 ? first : chunk(number)))
              .iterator();
      return new SequenceInputStream(Iterators.asEnumeration(chunks));
    } catch (RefusedException e) {
      return null;
    }
  }

  private JsonNode chunk(int number) {
    return rpc.call("genesis_chunked", Integer.toString(number)).require("a part of its genesis");
  }

  private static InputStream contentOf(JsonNode chunk) {
    return new ByteArrayInputStream(Base64.getDecoder().decode(chunk.path("data").asText()));
  }

  private <T> List<Answer<T>> ask(
      String method, long from, int count, ResultReader<T> reader, ResultCheck<T> check) {
    return rpc.send(
        LongStream.range(from, from + count)
            .mapToObj(height -> Call.of(method, Long.toString(height)))
            .toList(),
        reader,
        check);
  }

  private static <T> List<T> required(List<Answer<T>> answers, String what, long from) {
    List<T> results = new ArrayList<>();
    answers.forEach(answer -> results.add(answer.require(what + (from + results.size()))));
    return results;
  }

  private static void requireHeight(long sent, long asked) {
    if (sent != asked) {
      throw new NodeException("the node sent block %d for %d".formatted(sent, asked));
    }
  }

  private static long heightNamedBy(Call call) {
    return switch (call.method()) {
      case "block", "block_results" -> Long.parseLong((String) call.params().get(0));
      case "abci_query" -> Long.parseLong((String) call.params().get(2));
      default -> -1;
    };
  }
}
