package io.chaintally.ingest.bitcoin;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import io.chaintally.avro.BitcoinBlock;
import io.chaintally.avro.BitcoinOutput;
import io.chaintally.avro.BitcoinTransaction;
import io.chaintally.chains.bitcoin.Coin;
import io.chaintally.chains.bitcoin.Owners;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.MixedClient;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.Query;
import io.chaintally.schemas.Amounts;
import io.chaintally.schemas.Failure;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bitcoinj.base.Sha256Hash;
import org.jspecify.annotations.Nullable;

/**
 * What one node holds to be unspent after a block. A node tells that only for its newest block, so
 * the blocks since are taken off again.
 */
public final class NodeBalances implements AutoCloseable {
  private static final int MAX_BLOCKS_BEHIND = 200;

  /** A node reads its whole set of outputs for each such call. */
  private static final Duration SCAN_TIME = Duration.ofMinutes(30);

  /** Sums by owner, and the block after which they hold. */
  private record Sums(Map<String, BigInteger> byOwner, long height, String hash) {}

  private record Step(String hash, String parent, Map<String, BigInteger> changes) {}

  private final Nodes node;
  private final Owners owners;
  private final long height;
  private final String hash;
  private final Map<Long, Step> later = new HashMap<>();

  /**
   * Asks the first of the providers that answers, and a Core-style node before an Esplora server.
   */
  public NodeBalances(
      List<Provider> providers,
      @Nullable Integer callsPerSecond,
      Coin coin,
      long height,
      String hash) {
    node = choose(providers, callsPerSecond, height, hash);
    owners = new Owners(coin);
    this.height = height;
    this.hash = hash;
  }

  /** The sum of the outputs with these scripts, for each owner that has any. */
  public Map<String, BigInteger> balances(Collection<byte[]> asked) {
    List<byte[]> scripts =
        asked.stream().map(ByteBuffer::wrap).distinct().map(ByteBuffer::array).toList();
    Sums sums =
        node.client().speaks(MixedClient.Protocol.REST) ? askEsplora(scripts) : scan(scripts);
    Map<String, BigInteger> balances = new HashMap<>(sums.byOwner());
    stepsUpTo(sums.height(), sums.hash())
        .forEach(
            step ->
                step.changes()
                    .forEach(
                        (owner, change) ->
                            balances.merge(owner, change.negate(), BigInteger::add)));
    return balances;
  }

  /** Null for Esplora, which does not tell. */
  public @Nullable BigInteger supply() {
    if (node.client().speaks(MixedClient.Protocol.REST)) {
      return null;
    }
    JsonNode set = slowly(Call.of("gettxoutsetinfo"));
    return stepsUpTo(Replies.whole(set.path("height")), set.path("bestblock").asText()).stream()
        .flatMap(step -> step.changes().values().stream())
        .reduce(Replies.coins(set.path("total_amount")), BigInteger::subtract);
  }

  /** The scripts of a block's outputs that pay any of these owners. */
  public List<byte[]> scriptsIn(long blockHeight, Set<String> wanted) {
    return node.blocks(blockHeight, 1).get(0).transactions().stream()
        .flatMap(transaction -> transaction.outputs().stream())
        .map(output -> owners.scriptIn(output.getScriptBytes()))
        .filter(script -> wanted.contains(Strings.nullToEmpty(owners.of(script))))
        .toList();
  }

  @Override
  public void close() {
    node.client().close();
  }

  private static Nodes choose(
      List<Provider> providers, @Nullable Integer callsPerSecond, long height, String hash) {
    Nodes chosen = null;
    RuntimeException why =
        new NodeException("no node has block %d with the hash %s".formatted(height, hash));
    for (Provider provider : providers) {
      if (chosen != null && chosen.client().speaks(MixedClient.Protocol.JSON_RPC)) {
        break;
      }
      Nodes node = new Nodes(new MixedClient(List.of(provider), callsPerSecond));
      Nodes unused = node;
      try {
        if (hash.equals(node.hashAt(height))) {
          unused = chosen;
          chosen = node;
        }
      } catch (NodeException e) {
        why = e;
      }
      if (unused != null) {
        unused.client().close();
      }
    }
    if (chosen == null) {
      throw why;
    }
    return chosen;
  }

  private Sums scan(Collection<byte[]> scripts) {
    String before = node.bestHash();
    List<String> descriptors =
        scripts.stream().map(script -> "raw(" + HexFormat.of().formatHex(script) + ")").toList();
    JsonNode result = slowly(Call.of("scantxoutset", "start", descriptors));
    if (!result.path("success").asBoolean()) {
      throw new NodeException("the node's scan was aborted");
    }
    Map<String, BigInteger> sums = new HashMap<>();
    for (JsonNode output : result.path("unspents")) {
      String owner = Strings.nullToEmpty(owners.of(Replies.hex(output.path("scriptPubKey"))));
      sums.merge(owner, Replies.coins(output.path("amount")), BigInteger::add);
    }
    // Older nodes do not say which block they scanned.
    return result.has("bestblock")
        ? new Sums(sums, Replies.whole(result.path("height")), result.path("bestblock").asText())
        : stillAt(before, sums);
  }

  private Sums askEsplora(List<byte[]> scripts) {
    String before = node.bestHash();
    Query<BigInteger> query =
        new Query<BigInteger>("balances", scripts.size())
            .rest(
                i -> "/scripthash/" + Sha256Hash.of(scripts.get(i)),
                reply -> {
                  JsonNode sums = reply.json().path("chain_stats");
                  return Replies.baseUnits(sums.path("funded_txo_sum"))
                      .subtract(Replies.baseUnits(sums.path("spent_txo_sum")));
                });
    List<Answer<BigInteger>> answers = node.client().ask(query);
    Map<String, BigInteger> sums = new HashMap<>();
    for (int i = 0; i < scripts.size(); i++) {
      sums.merge(
          Strings.nullToEmpty(owners.of(scripts.get(i))),
          answers.get(i).require("a balance"),
          BigInteger::add);
    }
    return stillAt(before, sums);
  }

  private Sums stillAt(String best, Map<String, BigInteger> sums) {
    if (!best.equals(node.bestHash())) {
      throw new NodeException("a new block came while the node was asked");
    }
    return new Sums(sums, node.header(best).height(), best);
  }

  private JsonNode slowly(Call call) {
    Query<JsonNode> query =
        new Query<JsonNode>(call.method(), 1).rpc(i -> call, Replies::tree).waiting(SCAN_TIME);
    return node.client().ask(query).get(0).require(call.method());
  }

  private List<Step> stepsUpTo(long top, String topHash) {
    if (top - height > MAX_BLOCKS_BEHIND) {
      throw cannotGoBack(top, "that is more than %d blocks later".formatted(MAX_BLOCKS_BEHIND));
    }
    List<Step> steps = new ArrayList<>();
    String reached = hash;
    for (long next = height + 1; next <= top; next++) {
      Step step = later.computeIfAbsent(next, at -> step(at, top));
      reached = step.parent().equals(reached) ? step.hash() : "";
      steps.add(step);
    }
    if (!reached.equals(topHash)) {
      later.clear();
      throw new NodeException("a reorganisation came while the node was asked");
    }
    return steps;
  }

  private Step step(long at, long top) {
    RawBlock block = node.blocks(at, 1).get(0);
    SpentOutputs.Found spent = new SpentOutputs(node.client()).of(block, at);
    if (!spent.isWhole()) {
      throw cannotGoBack(top, "it does not give the outputs that were spent since");
    }
    Map<String, BigInteger> changes = new HashMap<>();
    BitcoinBlock framed =
        requireNonNull(new Frames(owners).of(at, block, spent.outputs()).frame().getBitcoin());
    for (BitcoinTransaction transaction : framed.getTransactions()) {
      transaction.getOutputs().forEach(output -> add(changes, output, 1));
      transaction.getInputs().forEach(input -> add(changes, requireNonNull(input.getSpent()), -1));
    }
    return new Step(block.hash(), block.parent(), changes);
  }

  private static void add(Map<String, BigInteger> changes, BitcoinOutput output, int sign) {
    if (output.getOwner() != null) {
      changes.merge(
          output.getOwner(),
          Amounts.unsigned(output.getAmount()).multiply(BigInteger.valueOf(sign)),
          BigInteger::add);
    }
  }

  private Failure cannotGoBack(long top, String why) {
    return new Failure(
        "Cannot compare at block %d: the node tells only what is unspent at block %d, and %s"
            .formatted(height, top, why),
        "Leave out --at, and run it when the index has reached the node's head");
  }
}
