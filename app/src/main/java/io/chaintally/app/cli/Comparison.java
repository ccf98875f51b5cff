package io.chaintally.app.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import io.chaintally.schemas.Failure;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** The index beside the node at one block: what differs, and what could not be compared. */
final class Comparison {
  static final ImmutableList<String> COLUMNS =
      ImmutableList.of("token", "address", "indexed", "node");

  /** Stands for the address in a difference of supplies. */
  private static final String SUPPLY = "totalSupply";

  private static final int TOKENS_IN_A_REMARK = 3;

  private final Witness node;
  private final long height;
  private final String place;
  private final String hash;
  private final ArrayNode differences = JsonNodeFactory.instance.arrayNode();
  private final Multimap<String, String> tokensByOmission = LinkedHashMultimap.create();
  private long balances;
  private long supplies;
  private long tokens;

  Comparison(Witness node, long height, String place, String hash) {
    this.place = place;
    this.node = node;
    this.height = height;
    this.hash = hash;
  }

  /**
   * @param token as the API describes it
   * @param holders indexed balances by address, in parts
   */
  void add(JsonNode token, Iterator<Map<String, BigInteger>> holders) {
    String id = token.get("id").asText();
    if (!token.get("hasBalances").asBoolean()) {
      tokensByOmission.put("balances, because none are indexed", id);
      return;
    }
    long before = balances + supplies;
    holders.forEachRemaining(part -> compareBalances(token, part));
    if (token.hasNonNull("supply")) {
      compareSupply(token);
    } else {
      tokensByOmission.put(
          "the supply and any unknown holders, because the coverage is "
              + token.get("coverage").asText(),
          id);
    }
    tokens += balances + supplies > before ? 1 : 0;
  }

  boolean differs() {
    return !differences.isEmpty();
  }

  JsonNode toJson() {
    ObjectNode answer = JsonNodeFactory.instance.objectNode();
    answer.set("data", differences);
    answer.put("height", height).put("hash", hash);
    answer
        .putObject("compared")
        .put("tokens", tokens)
        .put("balances", balances)
        .put("supplies", supplies);
    ArrayNode omitted = answer.putArray("notCompared");
    tokensByOmission.forEach((what, id) -> omitted.addObject().put("token", id).put("what", what));
    return answer;
  }

  List<String> remarks() {
    List<String> remarks = new ArrayList<>();
    tokensByOmission
        .asMap()
        .forEach(
            (what, ids) -> {
              int more = ids.size() - TOKENS_IN_A_REMARK;
              remarks.add(
                  "Not compared: %s: %s%s."
                      .formatted(
                          what,
                          String.join(", ", ids.stream().limit(TOKENS_IN_A_REMARK).toList()),
                          more > 0 ? " and %d more".formatted(more) : ""));
            });
    return remarks;
  }

  /** The good news, or else a failure. */
  String conclude() {
    if (tokens == 0) {
      throw new Failure("Nothing could be compared at " + place, "Name another token or block");
    }
    String scope =
        "at %s (balances compared: %d, supplies: %d, tokens: %d)"
            .formatted(place, balances, supplies, tokens);
    if (differs()) {
      throw new Failure(
          "%d %s from the node %s"
              .formatted(
                  differences.size(),
                  differences.size() == 1 ? "value differs" : "values differ",
                  scope),
          "Do not rely on these tokens' numbers at this block");
    }
    return "No difference from the node " + scope + ".";
  }

  private void compareBalances(JsonNode token, Map<String, BigInteger> indexed) {
    String id = token.get("id").asText();
    Map<String, BigInteger> actual = node.balancesBeside(token, indexed);
    balances += actual.size();
    indexed.forEach(
        (address, balance) -> {
          BigInteger nodes = actual.get(address);
          if (nodes == null) {
            tokensByOmission.put(node.leftOut(), id);
          } else if (!nodes.equals(balance)) {
            addDifference(id, address, balance, nodes);
          }
        });
  }

  private void compareSupply(JsonNode token) {
    String id = token.get("id").asText();
    Witness.Supply actual = node.supply(token);
    if (actual == null) {
      tokensByOmission.put("the supply, because the node does not tell it", id);
      return;
    }
    supplies++;
    BigInteger sum = new BigInteger(token.get("supply").asText());
    if (!sum.equals(actual.total()) && !sum.add(actual.unlisted()).equals(actual.total())) {
      addDifference(id, SUPPLY, sum, actual.total());
    }
  }

  private void addDifference(String token, String address, BigInteger indexed, BigInteger nodes) {
    differences
        .addObject()
        .put("token", token)
        .put("address", address)
        .put("indexed", indexed.toString())
        .put("node", nodes.toString());
  }
}
