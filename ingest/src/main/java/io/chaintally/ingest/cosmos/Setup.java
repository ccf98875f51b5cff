package io.chaintally.ingest.cosmos;

import static io.chaintally.ingest.cosmos.AbciQueries.LATEST;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.chaintally.chains.cosmos.Addresses;
import io.chaintally.chains.cosmos.CosmosFormat;
import io.chaintally.chains.cosmos.CosmosNetwork;
import io.chaintally.chains.cosmos.CosmosNetwork.Opening;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.cosmos.AbciQueries.Query;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.ingest.rpc.RpcError;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Settles what a network's first block fixes, and holds later runs to it. */
final class Setup {
  private static final Logger LOG = LoggerFactory.getLogger(Setup.class);
  private static final String RESUME =
      "Leave the option out to resume, or index into a new --data folder";

  private final RpcClient rpc;
  private final CometNode node;
  private final CosmosSettings settings;
  private @Nullable Genesis genesis;

  Setup(RpcClient rpc, CosmosSettings settings) {
    this.rpc = rpc;
    this.settings = settings;
    node = new CometNode(rpc);
  }

  CosmosNetwork establish(String chainId, long start) {
    List<NodeBlock> first = node.blocks(start, 1, chainId);
    BlockResults results = node.results(first).get(0);
    Opening opening = chooseOpening(chainId, first.get(0));
    String prefix = told(rpc, "/cosmos.auth.v1beta1.Query/Bech32Prefix", answer -> answer.text(1));
    String coin = settings.nativeDenom() != null ? settings.nativeDenom() : stakingDenom(rpc);
    if (opening == Opening.GENESIS) {
      prefix = genesis().prefix;
      coin = coin.isEmpty() ? genesis().staking.path("bond_denom").asText() : coin;
    }
    prefix = prefix.isEmpty() ? prefixIn(results) : prefix;
    for (String contract : Sets.union(settings.cw20(), settings.wasmContracts())) {
      if (!prefix.isEmpty() && !Addresses.prefixOf(contract).equals(prefix)) {
        throw new Failure(
            "The contract %s is of another chain: addresses here start with %s1"
                .formatted(contract, prefix),
            "Correct --cw20 or --wasm-contract");
      }
    }
    return new CosmosNetwork(
        chainId,
        prefix,
        CosmosFormat.isDenom(coin) ? coin : "",
        opening,
        settings.cw20(),
        settings.wasmContracts());
  }

  void requireSameAs(CosmosNetwork stored) {
    String denom = settings.nativeDenom();
    if (denom != null && !denom.equals(stored.coin())) {
      throw new Failure(
          "This network was indexed with %s, not %s"
              .formatted(
                  stored.coin().isEmpty() ? "no native denom" : "the native denom " + stored.coin(),
                  denom),
          RESUME);
    }
    requireSame("--cw20", settings.cw20(), stored.cw20());
    requireSame("--wasm-contract", settings.wasmContracts(), stored.logged());
  }

  /** From the file, or else from the node. */
  synchronized Genesis genesis() {
    Genesis found = findGenesis();
    if (found == null) {
      throw new Failure("The node does not serve its genesis", "Pass the file with --genesis");
    }
    return found;
  }

  /** Its balances are stored, and take much memory. */
  synchronized void dropGenesis() {
    genesis = null;
  }

  /** Empty if the chain has no staking module, or the node takes no queries. */
  static String stakingDenom(RpcClient rpc) {
    return told(rpc, "/cosmos.staking.v1beta1.Query/Params", answer -> answer.message(1).text(5));
  }

  /** Null if the node can list holders at this height. */
  static @Nullable String whyNoHolders(RpcClient rpc, long height) {
    try {
      ChainState state = new ChainState(rpc);
      String denom =
          Iterables.getFirst(
              requireNonNullElse(state.denoms(height), Map.<String, BigInteger>of()).keySet(),
              null);
      return denom == null || state.holders(height, denom, "", 1) == null
          ? "the node does not answer DenomOwners, which came with SDK 0.46"
          : null;
    } catch (NoState e) {
      return e.getMessage();
    }
  }

  /** Unless a file is given, the state comes first: it has what modules did at the genesis, too. */
  private Opening chooseOpening(String chainId, NodeBlock first) {
    String lack = settings.genesis() != null ? "" : whyNoHolders(rpc, first.height);
    if (lack == null) {
      return Opening.LISTED;
    }
    Genesis found = settings.genesis() != null || first.parentHash.isEmpty() ? findGenesis() : null;
    if (found == null) {
      LOG.warn(
          "Every denom will be partial, since holders at block {} cannot be listed: {}.",
          first.height,
          lack);
      return Opening.TOUCHED;
    }
    if (!found.chainId.equals(chainId)) {
      throw new Failure(
          "The genesis is of the chain %s, and the node serves %s"
              .formatted(RpcError.printable(found.chainId), chainId),
          "Correct --genesis or --rpc");
    }
    if (found.firstHeight != first.height) {
      throw new Failure(
          "The genesis gives the balances before block %d, not %d"
              .formatted(found.firstHeight, first.height),
          "Leave out --from or --genesis");
    }
    return Opening.GENESIS;
  }

  private synchronized @Nullable Genesis findGenesis() {
    if (genesis == null && settings.genesis() != null) {
      genesis = Genesis.read(settings.genesis(), settings.openingLimit());
    } else if (genesis == null) {
      try (InputStream served = node.genesis()) {
        genesis = served == null ? null : Genesis.read(served, settings.openingLimit());
      } catch (IOException e) {
        throw new NodeException(
            "The node's genesis cannot be read. Pass the file with --genesis", e);
      }
    }
    return genesis;
  }

  private static void requireSame(String option, Set<String> given, Set<String> stored) {
    if (!given.isEmpty() && !given.equals(stored)) {
      throw new Failure(
          "This network was indexed with %s"
              .formatted(
                  stored.isEmpty() ? "no " + option : option + " " + String.join(",", stored)),
          RESUME);
    }
  }

  private static String prefixIn(BlockResults results) {
    return Stream.concat(
            results.begin.stream(),
            results.outcomes.stream().flatMap(outcome -> outcome.events.stream()))
        .map(event -> Addresses.canonical(event.get("spender")))
        .filter(Objects::nonNull)
        .map(Addresses::prefixOf)
        .findFirst()
        .orElse("");
  }

  private static String told(RpcClient rpc, String path, Function<Proto, String> field) {
    try {
      return new AbciQueries(rpc).ask(LATEST, new Query(path, Proto.of())).map(field).orElse("");
    } catch (NoState takesNoQueries) {
      return "";
    }
  }
}
