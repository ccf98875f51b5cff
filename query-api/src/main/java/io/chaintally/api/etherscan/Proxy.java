package io.chaintally.api.etherscan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.NullNode;
import com.google.common.collect.ImmutableMap;
import io.chaintally.api.Network;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The proxy module. Only these methods reach the node, with parameters that were checked. */
final class Proxy {
  /** A call that runs into the node's own time limit would count against that provider. */
  private static final long MAX_GAS = 10_000_000;

  private static final ImmutableMap<String, Function<Inquiry, List<Object>>> PARAMETERS =
      ImmutableMap.<String, Function<Inquiry, List<Object>>>builder()
          .put("eth_getBlockByNumber", asked -> List.of(block(asked), withTransactions(asked)))
          .put("eth_getBlockTransactionCountByNumber", asked -> List.of(block(asked)))
          .put("eth_getUncleByBlockNumberAndIndex", Proxy::blockAndIndex)
          .put("eth_getTransactionByBlockNumberAndIndex", Proxy::blockAndIndex)
          .put("eth_getTransactionByHash", Proxy::hash)
          .put("eth_getTransactionReceipt", Proxy::hash)
          .put("eth_getTransactionCount", Proxy::addressAndBlock)
          .put("eth_getCode", Proxy::addressAndBlock)
          .put(
              "eth_getStorageAt",
              asked ->
                  List.of(
                      asked.address("address"),
                      asked.arguments().required("position", Arguments::quantity),
                      block(asked)))
          .put("eth_call", asked -> List.of(transaction(asked), block(asked)))
          .put("eth_estimateGas", asked -> List.of(transaction(asked)))
          .put("eth_gasPrice", asked -> List.of())
          .buildOrThrow();

  private Proxy() {}

  static Set<String> forwardedMethods() {
    return PARAMETERS.keySet();
  }

  /** The indexed height, so that a client that lists logs up to it misses none. */
  static Answer blockNumber(Inquiry asked) {
    return answer(asked, Arguments.hex(asked.reading().indexedHeight()), null);
  }

  static Answer forward(String method, Inquiry asked) {
    List<Object> parameters = requireNonNull(PARAMETERS.get(method)).apply(asked);
    Network.Reply reply = asked.node().call(method, parameters.toArray());
    return reply.error() != null
        ? answer(asked, null, reply.error())
        : answer(asked, requireNonNullElse(reply.result(), NullNode.instance), null);
  }

  private static Answer answer(
      Inquiry asked, @Nullable Object result, Network.@Nullable NodeError error) {
    return new Answer.Rpc("2.0", asked.arguments().numberOr("id", 1), result, error);
  }

  private static List<Object> hash(Inquiry asked) {
    return List.of(asked.arguments().required("txhash", asked.reading().network().format()::hash));
  }

  private static List<Object> blockAndIndex(Inquiry asked) {
    return List.of(block(asked), asked.arguments().required("index", Arguments::quantity));
  }

  private static List<Object> addressAndBlock(Inquiry asked) {
    return List.of(asked.address("address"), block(asked));
  }

  private static boolean withTransactions(Inquiry asked) {
    return asked.arguments().choice("boolean", "false", "true").equals("true");
  }

  private static String block(Inquiry asked) {
    // Atlas calls it blockno.
    String name = asked.arguments().has("blockno") ? "blockno" : "tag";
    String block =
        asked
            .arguments()
            .optional(
                name,
                text ->
                    text.matches("latest|pending|earliest|safe|finalized")
                        ? text
                        : Arguments.hex(Arguments.number(text)));
    return requireNonNullElse(block, "latest");
  }

  private static Map<String, @Nullable String> transaction(Inquiry asked) {
    Arguments given = asked.arguments();
    Map<String, @Nullable String> fields = new TreeMap<>();
    fields.put("from", asked.addressOrNull("from"));
    fields.put("to", asked.addressOrNull("to"));
    fields.put("data", given.optional("data", Proxy::bytes));
    fields.put("value", given.optional("value", Arguments::quantity));
    fields.put("gasPrice", given.optional("gasPrice", Arguments::quantity));
    fields.put("gas", Arguments.hex(Math.min(MAX_GAS, given.numberOr("gas", MAX_GAS))));
    fields.values().removeIf(Objects::isNull);
    return fields;
  }

  private static String bytes(String text) {
    if (!text.matches("0x[0-9a-f]*") || text.length() % 2 != 0) {
      throw new IllegalArgumentException("expected 0x and pairs of hex digits");
    }
    return text;
  }
}
