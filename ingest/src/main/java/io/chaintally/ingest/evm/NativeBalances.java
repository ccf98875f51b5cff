package io.chaintally.ingest.evm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import io.chaintally.avro.EvmBalance;
import io.chaintally.avro.EvmNativeBalances;
import io.chaintally.chains.evm.Hex;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.RefusedException;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.ingest.rpc.RpcError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds the native coin's balances to blocks: state diffs, and readings for what no diff shows. */
final class NativeBalances {
  private static final long DAO_FORK_HEIGHT = 1_920_000;

  private final RpcClient rpc;
  private final boolean fromGenesis;
  private final @Nullable Genesis genesis;

  /**
   * @param genesis needed only until block 0 is published
   */
  NativeBalances(RpcClient rpc, boolean fromGenesis, @Nullable Genesis genesis) {
    this.rpc = rpc;
    this.fromGenesis = fromGenesis;
    this.genesis = genesis;
  }

  /**
   * @param unanimous false if a provider that is down or behind was not asked
   */
  record Unavailable(String reason, boolean unanimous) {}

  /** Why no provider gives this block's state diffs, or null if one does. */
  static @Nullable Unavailable whyUnavailable(RpcClient rpc, long height, String hash) {
    Call call = StateDiff.callFor(hash);
    Unavailable problem = null;
    // A node without the tracer answers with a result that holds only errors.
    for (int i = 0; i < rpc.providers().size(); i++) {
      Answer<List<StateDiff>> answer;
      try {
        answer = rpc.send(List.of(call), StateDiff::readAll).get(0);
      } catch (RefusedException e) {
        return new Unavailable(String.valueOf(e.getMessage()), e.isUnanimous());
      }
      RpcError error = answer.error();
      if (error != null) {
        // No node can trace block 0, so only a missing method tells anything there.
        return height == 0 && !error.isUnsupported()
            ? null
            : new Unavailable(error.toString(), answer.unanimous());
      }
      List<StateDiff> diffs = answer.require("the state diffs of block " + height);
      if (diffs.isEmpty() || diffs.stream().anyMatch(diff -> diff.error() == null)) {
        return null;
      }
      problem = new Unavailable(requireNonNull(diffs.get(0).error()), true);
      rpc.doubt(call, answer);
    }
    return problem;
  }

  void addTo(List<NodeBlock> blocks) {
    List<NodeBlock> traceable = blocks.stream().filter(NativeBalances::isTraceable).toList();
    Iterator<Answer<List<StateDiff>>> answers =
        rpc.send(
                Lists.transform(traceable, block -> StateDiff.callFor(block.hash())),
                StateDiff::readAll,
                (index, diffs) -> check(traceable.get(index), diffs))
            .iterator();
    for (NodeBlock block : blocks) {
      List<EvmBalance> traced =
          isTraceable(block)
              ? net(answers.next().require("the state diffs of block " + block.height()))
              : List.of();
      List<EvmBalance> readings =
          block.height() == 0 && genesis != null ? genesis.balances() : new ArrayList<>();
      block.body().setNativeBalances(new EvmNativeBalances(fromGenesis, traced, readings));
    }
    addReadings(blocks);
  }

  private static boolean isTraceable(NodeBlock block) {
    return block.height() > 0 && !block.transactions().isEmpty();
  }

  private static void check(NodeBlock block, List<StateDiff> diffs) {
    if (diffs.size() != block.transactions().size()) {
      throw new NodeException(
          "the node sent %d state diffs for the %d transactions of block %d"
              .formatted(diffs.size(), block.transactions().size(), block.height()));
    }
    for (int i = 0; i < diffs.size(); i++) {
      StateDiff diff = diffs.get(i);
      ByteBuffer hash = diff.transactionHash();
      if (diff.error() != null
          || (hash != null && !hash.equals(block.transactions().get(i).getHash()))) {
        throw new NodeException(
            "the node did not trace transaction %d of block %d: %s"
                .formatted(i, block.height(), requireNonNullElse(diff.error(), "it sent another")));
      }
    }
  }

  private static List<EvmBalance> net(List<StateDiff> diffs) {
    Map<ByteBuffer, EvmBalance> net = new LinkedHashMap<>();
    for (StateDiff diff : diffs) {
      for (EvmBalance change : diff.changes()) {
        net.computeIfAbsent(change.getAddress(), address -> change).setAfter(change.getAfter());
      }
    }
    return List.copyOf(net.values());
  }

  /** Reading the balances of miners is exact on every chain, whatever its rules for rewards. */
  private void addReadings(List<NodeBlock> blocks) {
    record Wanted(NodeBlock block, String address) {}
    List<Wanted> wanted = new ArrayList<>();
    for (NodeBlock block : blocks) {
      changedOutsideTransactions(block).forEach(address -> wanted.add(new Wanted(block, address)));
    }
    List<Call> calls =
        Lists.transform(wanted, w -> Call.of("eth_getBalance", w.address(), w.block().byHash()));
    Iterator<Answer<ByteBuffer>> answers = rpc.send(calls, JsonFields::quantity).iterator();
    for (Wanted one : wanted) {
      ByteBuffer balance = answers.next().require("a balance at block " + one.block().height());
      requireNonNull(one.block().body().getNativeBalances())
          .getReadings()
          .add(new EvmBalance(Hex.parse(one.address()), null, balance));
    }
  }

  private Set<String> changedOutsideTransactions(NodeBlock block) {
    Set<String> addresses = new LinkedHashSet<>();
    ByteBuffer miner = block.body().getMiner();
    if (block.mined() && block.height() > 0 && miner != null) {
      addresses.add(Hex.of(miner));
    }
    for (int i = 0; i < block.uncles(); i++) {
      JsonNode uncle =
          rpc.call("eth_getUncleByBlockHashAndIndex", block.hash(), EvmNode.quantity(i))
              .require("an uncle of block " + block.height());
      addresses.add(uncle.required("miner").asText().toLowerCase(Locale.ROOT));
    }
    if (block.body().getChainId() == 1 && block.height() == DAO_FORK_HEIGHT) {
      addresses.addAll(daoForkAccounts());
    }
    return addresses;
  }

  private static List<String> daoForkAccounts() {
    try {
      return Resources.readLines(
          Resources.getResource(NativeBalances.class, "dao-fork-accounts.txt"), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
