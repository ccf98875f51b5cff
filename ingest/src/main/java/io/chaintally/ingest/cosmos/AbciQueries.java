package io.chaintally.ingest.cosmos;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.ErrorInResult;
import io.chaintally.ingest.rpc.RefusedException;
import io.chaintally.ingest.rpc.ResultReader;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.ingest.rpc.RpcError;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The SDK's gRPC queries, sent through abci_query. Their errors come inside a result. */
record AbciQueries(RpcClient rpc) {
  /** As a height, the node's newest state. */
  static final long LATEST = 0;

  private static final RpcError BLANK = new RpcError(0, "it has nothing there");
  private static final RpcError DECLINED = new RpcError(0, "the application gives no answer");
  private static final RpcError AHEAD = new RpcError(0, "it has not run the block yet");
  private static final RpcError PRUNED = new RpcError(0, "that state is pruned");
  private static final Pattern NOT_KEPT =
      Pattern.compile("failed to load state|version does not exist|version mismatch");

  /** Every chain has some supply, so this tells a state from none. */
  private static final Query ANY_SUPPLY =
      new Query(
          "/cosmos.bank.v1beta1.Query/TotalSupply",
          Proto.of((Object) Proto.of("", 0, 1)),
          answer -> answer.bytes(1).length == 0);

  /** A gRPC method with its request. */
  static final class Query {
    private final String path;
    private final String request;
    private final Predicate<Proto> isBlank;

    Query(String path, byte[] request) {
      this(path, request, answer -> false);
    }

    /** A blank answer is one that an empty state would give too. */
    Query(String path, byte[] request, Predicate<Proto> isBlank) {
      this.path = path;
      this.request = HexFormat.of().formatHex(request);
      this.isBlank = isBlank;
    }
  }

  Optional<Proto> ask(long height, Query query) {
    return ask(height, List.of(query)).get(0);
  }

  /**
   * One answer each: none where the application gives an error, and an empty message where it gives
   * a blank answer.
   *
   * @throws NoState if no node keeps that state, or takes queries
   */
  List<Optional<Proto>> ask(long height, List<Query> queries) {
    List<Answer<JsonNode>> answers = send(height, queries);
    List<Optional<Proto>> values = new ArrayList<>();
    answers.forEach(answer -> values.add(valueOf(answer, height)));
    requireStateBehind(
        answers.stream().filter(answer -> BLANK.equals(answer.error())).toList(), height);
    return values;
  }

  /**
   * Up to SDK 0.44 at least, a node answers for a pruned height from an empty state, with zeros. So
   * a blank answer is asked of every node, and counts only if one that gave it has a supply.
   */
  private void requireStateBehind(List<Answer<JsonNode>> blanks, long height) {
    if (blanks.isEmpty()) {
      return;
    }
    Answer<JsonNode> proof = send(height, List.of(ANY_SUPPLY)).get(0);
    if (valueOf(proof, height).isEmpty() || proof.result() == null) {
      throw noState(proof, height);
    }
    if (!blanks.stream()
        .allMatch(blank -> blank.unanimous() || blank.provider().equals(proof.provider()))) {
      rpc.doubt(call(height, ANY_SUPPLY), proof);
      throw new NodeException(
          "a node that may lack the state of block %d gave zeros".formatted(height));
    }
  }

  private List<Answer<JsonNode>> send(long height, List<Query> queries) {
    try {
      return rpc.send(
          Lists.transform(queries, query -> call(height, query)),
          ResultReader.TREE,
          (index, result) -> check(result.path("response"), height, queries.get(index)));
    } catch (RefusedException e) {
      throw e.isUnanimous() ? new NoState("the node refuses abci_query: " + e.getMessage()) : e;
    }
  }

  private static Call call(long height, Query query) {
    return Call.of("abci_query", query.path, query.request, Long.toString(height), false);
  }

  private static void check(JsonNode response, long height, Query query) {
    if (response.path("code").asLong() != 0) {
      String log = response.path("log").asText();
      throw new ErrorInResult(
          log.contains("height in the future")
              ? AHEAD
              : NOT_KEPT.matcher(log).find() ? PRUNED : DECLINED);
    }
    if (height != LATEST && response.path("height").asLong() != height) {
      throw new NodeException("the node answered a query for another height than " + height);
    }
    if (query.isBlank.test(messageIn(response))) {
      throw new ErrorInResult(BLANK);
    }
  }

  private static Optional<Proto> valueOf(Answer<JsonNode> answer, long height) {
    RpcError error = answer.error();
    if (answer.result() != null) {
      return Optional.of(messageIn(answer.result().path("response")));
    } else if (BLANK.equals(error)) {
      return Optional.of(Proto.EMPTY);
    } else if (DECLINED.equals(error)) {
      return Optional.empty();
    } else if (error != null && (error.isPruned() || error.isUnsupported())) {
      throw noState(answer, height);
    }
    throw new NodeException("the node did not answer a query: " + error);
  }

  private static RuntimeException noState(Answer<?> answer, long height) {
    String reason =
        answer.error() != null && answer.error().isUnsupported()
            ? "the node does not serve abci_query"
            : "the node has no state for block " + height;
    // A node that is down may have it.
    return answer.unanimous() ? new NoState(reason) : new NodeException(reason);
  }

  private static Proto messageIn(JsonNode response) {
    try {
      return Proto.parse(Base64.getDecoder().decode(response.path("value").asText("")));
    } catch (IllegalArgumentException e) {
      throw new NodeException("the node sent a value that is not base64", e);
    }
  }
}
