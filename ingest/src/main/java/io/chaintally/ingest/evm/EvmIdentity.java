package io.chaintally.ingest.evm;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import io.chaintally.chains.Scope;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.schemas.Failure;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What an EVM network's index is fixed to at its first block, and checked against on resuming. */
record EvmIdentity(Map<String, String> settings) {
  private static final Logger LOG = LoggerFactory.getLogger(EvmIdentity.class);
  private static final String NEW_FOLDER = "index into a new --data folder";

  private static final String CHAIN_ID = "chainId";
  private static final String BLOCK_0 = "block0";
  private static final String DIFFS = "stateDiffs";
  private static final String GENESIS = "genesis";
  private static final String WRAPPED_COINS = "wrappedCoins";

  private static final String NEW_CONTRACTS = "newContracts";
  private static final int ASKS_FOR_BLOCK_0 = 3;

  /** What tells one provider's chain from another. A pruned node can lack block 0. */
  static Map<String, String> ofChain(EvmNode node) {
    Answer<Long> id = node.rpc().send(List.of(Call.of("eth_chainId")), JsonFields::number).get(0);
    String chainId = Long.toString(id.require("the chain id"));
    // One null can be a balancer's bad backend, and must not get a node past the check.
    for (int i = 0; i < ASKS_FOR_BLOCK_0; i++) {
      EvmNode.Header first = node.headers("0x0").get(0).result();
      if (first != null) {
        return Map.of(CHAIN_ID, chainId, BLOCK_0, first.hash());
      }
    }
    return Map.of(CHAIN_ID, chainId);
  }

  static long chainIdIn(Map<String, String> chain) {
    return Long.parseLong(requireNonNull(chain.get(CHAIN_ID)));
  }

  /** Leaves out the providers of other chains, and returns the identity of the rest. */
  static Map<String, String> adopt(RpcClient rpc, Map<String, String> stored) {
    Map<String, String> chain = rpc.identities().adopt(stored);
    String otherChain = "Pass a node of the stored chain, or " + NEW_FOLDER;
    if (!stored.isEmpty() && differs(CHAIN_ID, chain, stored)) {
      throw new Failure(
          "The node serves chain %s, and this network was indexed from chain %s"
              .formatted(chain.get(CHAIN_ID), stored.get(CHAIN_ID)),
          otherChain);
    }
    if (stored.containsKey(BLOCK_0) && differs(BLOCK_0, chain, stored)) {
      throw new Failure(
          "The node serves another chain: its block 0 is not the one that was indexed", otherChain);
    }
    return chain;
  }

  /**
   * @param chain as {@link #adopt} gave it
   * @param newContracts those that are proven to be no older than the start
   */
  static EvmIdentity establish(
      EvmNode node,
      Map<String, String> chain,
      long startHeight,
      @Nullable Genesis genesis,
      EvmSettings wanted,
      Set<String> newContracts,
      Map<String, String> stored) {
    Set<String> wrappedCoins = wanted.wrappedCoins();
    Map<String, String> offered = new HashMap<>(chain);
    if (!wrappedCoins.isEmpty()) {
      offered.put(WRAPPED_COINS, String.join(",", new TreeSet<>(wrappedCoins)));
    }
    if (genesis != null) {
      if (startHeight != 0) {
        throw new Failure(
            "--genesis gives the balances at block 0, and indexing starts at " + startHeight,
            "Leave out --genesis or --from");
      }
      genesis.check(node.rpc(), chainIdIn(chain));
      offered.put(GENESIS, genesis.fingerprint());
    }
    if (!stored.isEmpty()) {
      wanted.scope().requireSameAs(Scope.storedIn(stored));
      return resume(node, offered, stored);
    }
    offered.putAll(wanted.scope().toSettings());
    if (wanted.scope().internalTransfers()) {
      requireCallTraces(node, startHeight);
    }
    if (!wanted.scope().isFull()) {
      offered.put(NEW_CONTRACTS, String.join(",", new TreeSet<>(newContracts)));
      return new EvmIdentity(offered);
    }
    Tracer.Unavailable problem = whyNot(StateDiff.TRACER, node, startHeight);
    offered.put(DIFFS, Boolean.toString(problem == null));
    if (problem != null) {
      LOG.warn(
          "The node gives no state diffs for the start block: {}. The native coin gets no rich list"
              + " or history, and single balances are asked of the node. An archive node with the"
              + " debug API gives them.",
          problem.reason());
    }
    return new EvmIdentity(offered);
  }

  boolean hasDiffs() {
    return Boolean.parseBoolean(settings.get(DIFFS));
  }

  boolean fromGenesis() {
    return settings.containsKey(GENESIS);
  }

  Scope scope() {
    return Scope.storedIn(settings);
  }

  Set<String> wrappedCoins() {
    return listed(WRAPPED_COINS);
  }

  Set<String> newContracts() {
    return listed(NEW_CONTRACTS);
  }

  private Set<String> listed(String key) {
    return ImmutableSet.copyOf(Splitter.on(',').split(settings.getOrDefault(key, "")));
  }

  private static EvmIdentity resume(
      EvmNode node, Map<String, String> offered, Map<String, String> stored) {
    if (differs(GENESIS, offered, stored)) {
      throw new Failure(
          "This network was not indexed with this genesis file",
          "Leave out --genesis to resume, or " + NEW_FOLDER);
    }
    if (differs(WRAPPED_COINS, offered, stored)) {
      throw new Failure(
          "This network was not indexed with these wrapped coins",
          "Leave out --wrapped-coin to resume, or " + NEW_FOLDER);
    }
    EvmIdentity identity = new EvmIdentity(stored);
    if (!identity.scope().isFull()) {
      return identity;
    }
    if (identity.scope().internalTransfers()) {
      requireCallTraces(node, Long.MAX_VALUE);
    }
    if (!identity.hasDiffs()) {
      LOG.warn(
          "This network is indexed without state diffs. The native coin has no rich list or"
              + " history, and single balances are asked of the node.");
      return identity;
    }
    Tracer.Unavailable problem = whyNot(StateDiff.TRACER, node, Long.MAX_VALUE);
    if (problem != null && !problem.unanimous()) {
      throw new NodeException("No node that answers gives state diffs: " + problem.reason());
    }
    if (problem != null) {
      throw new Failure(
          "This network is indexed with state diffs, and the node gives none: " + problem.reason(),
          "Pass a node with the debug API, or " + NEW_FOLDER);
    }
    return identity;
  }

  private static void requireCallTraces(EvmNode node, long height) {
    Tracer.Unavailable problem = whyNot(CallTrace.TRACER, node, height);
    if (problem != null && !problem.unanimous()) {
      throw new NodeException("No node that answers gives call traces: " + problem.reason());
    }
    if (problem != null) {
      throw new Failure(
          "Internal transfers need call traces, and the node gives none: " + problem.reason(),
          "Pass an archive node with the debug API, or leave out --internal-transfers and "
              + NEW_FOLDER);
    }
  }

  private static boolean differs(
      String key, Map<String, String> offered, Map<String, String> stored) {
    return offered.containsKey(key) && !offered.get(key).equals(stored.get(key));
  }

  private static Tracer.@Nullable Unavailable whyNot(Tracer<?> tracer, EvmNode node, long height) {
    Retry retry =
        Retry.of(
            "probe",
            RetryConfig.custom()
                .maxAttempts(5)
                .waitDuration(Duration.ofMillis(100))
                .retryExceptions(NodeException.class)
                .build());
    return retry.executeSupplier(
        () -> {
          long probed = Math.min(Math.max(height, 1), node.header("latest").height());
          String hash = node.header(EvmNode.quantity(probed)).hash();
          return tracer.whyUnavailable(node.rpc(), probed, hash);
        });
  }
}
