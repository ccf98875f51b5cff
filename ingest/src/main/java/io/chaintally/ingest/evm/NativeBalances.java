package io.chaintally.ingest.evm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import io.chaintally.avro.EvmBalance;
import io.chaintally.avro.EvmNativeBalances;
import io.chaintally.chains.evm.Hex;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.RpcClient;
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

  void addTo(List<NodeBlock> blocks) {
    Iterator<List<List<EvmBalance>>> diffs =
        StateDiff.TRACER.trace(rpc, blocks, (transaction, diff) -> true).iterator();
    for (NodeBlock block : blocks) {
      List<EvmBalance> readings =
          block.height() == 0 && genesis != null ? genesis.balances() : new ArrayList<>();
      block
          .body()
          .setNativeBalances(new EvmNativeBalances(fromGenesis, net(diffs.next()), readings));
    }
    addReadings(blocks);
  }

  private static List<EvmBalance> net(List<List<EvmBalance>> diffs) {
    Map<ByteBuffer, EvmBalance> net = new LinkedHashMap<>();
    for (List<EvmBalance> diff : diffs) {
      for (EvmBalance change : diff) {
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
