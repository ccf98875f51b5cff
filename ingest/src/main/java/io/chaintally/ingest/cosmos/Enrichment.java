package io.chaintally.ingest.cosmos;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Sets;
import io.chaintally.chains.cosmos.Addresses;
import io.chaintally.chains.cosmos.CosmosNetwork;
import io.chaintally.chains.cosmos.CosmosNetwork.Opening;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.schemas.Amounts;
import io.chaintally.schemas.Failure;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Asks the node what a block's events do not tell: names, opening balances and doubtful ones. */
final class Enrichment {
  /** After a block without state, this many are not asked for holders that move. */
  private static final int BLOCKS_WITHOUT_STATE = 100;

  private final ChainState state;
  private final Descriptions descriptions;
  private final CosmosNetwork network;
  private final long start;
  private final int openingLimit;
  private final Supplier<Genesis> genesis;

  /** The lowest height at which each was read. Blocks are fetched out of order. */
  private final Cache<Holding, Long> readAt = Caffeine.newBuilder().maximumSize(300_000).build();

  private final AtomicLong stateUnlikelyUpTo = new AtomicLong();

  Enrichment(
      RpcClient rpc,
      CosmosNetwork network,
      long start,
      int openingLimit,
      Supplier<Genesis> genesis) {
    state = new ChainState(rpc);
    descriptions = new Descriptions(rpc);
    this.network = network;
    this.start = start;
    this.openingLimit = openingLimit;
    this.genesis = genesis;
  }

  void addTo(List<Draft> drafts) {
    Set<String> tokens = new HashSet<>();
    for (Draft draft : drafts) {
      HolderLists lists = new HolderLists(state, draft, openingLimit);
      if (draft.height() == start) {
        open(draft, lists);
      } else {
        draft.movements.rewritten.forEach(lists::readContract);
      }
      readSingle(draft);
      tokens.addAll(draft.movements.flows.keySet());
    }
    Map<String, Description> told = descriptions.of(tokens);
    for (Draft draft : drafts) {
      for (String token : draft.movements.flows.keySet()) {
        Description description = requireNonNull(told.get(token));
        if (!description.equals(Description.NONE)) {
          draft.descriptions.put(token, description);
        }
      }
    }
  }

  /** Readings above this height may never have been published. */
  void forgetAbove(long height) {
    readAt.asMap().values().removeIf(read -> read > height);
  }

  private void open(Draft draft, HolderLists lists) {
    if (!network.coin().isEmpty()) {
      draft.movements.flow(network.coin());
    }
    if (network.opening() == Opening.GENESIS) {
      addGenesis(draft, genesis.get());
    } else if (network.opening() == Opening.LISTED) {
      try {
        lists.readDenoms(network.coin());
      } catch (NoState e) {
        throw new Failure(
            "Cannot read the opening balances: " + e.getMessage(),
            "Start again with a later --from, or with a node that keeps more states",
            e);
      }
    }
    network.cw20().forEach(contract -> lists.readContract(contract, true));
  }

  private static void addGenesis(Draft draft, Genesis genesis) {
    genesis.balances.forEach(
        (denom, before) -> {
          Flow flow = draft.movements.flow(denom);
          Map<String, BigInteger> after = new LinkedHashMap<>(before);
          flow.deltas.forEach((address, delta) -> after.merge(address, delta, BigInteger::add));
          if (genesis.incomplete.contains(denom)) {
            after.keySet().retainAll(before.keySet());
          }
          if (after.values().removeIf(balance -> !Amounts.inRange(balance))) {
            flow.doubt = "The genesis and the first block take a balance below zero";
          }
          flow.doubt = genesis.doubts.getOrDefault(denom, flow.doubt);
          if (genesis.incomplete.contains(denom)) {
            flow.gap =
                "Its balances in the genesis do not add up to the supply that is stated there.";
            after.forEach((address, balance) -> draft.read(denom, address, balance));
          } else {
            draft.readAll(denom, after, true);
          }
        });
    draft.descriptions.putAll(genesis.descriptions);
  }

  private void readSingle(Draft draft) {
    Set<Holding> wanted = new LinkedHashSet<>();
    Set<String> feeDenoms = new LinkedHashSet<>();
    boolean opens =
        network.opening() == Opening.TOUCHED && draft.height() > stateUnlikelyUpTo.get();
    draft.movements.flows.forEach(
        (token, flow) -> {
          if (flow.doubt != null) {
            Sets.union(flow.deltas.keySet(), flow.named)
                .forEach(address -> wanted.add(new Holding(token, address)));
          } else if (opens) {
            flow.deltas.keySet().stream()
                .map(address -> new Holding(token, address))
                .filter(
                    holding ->
                        requireNonNullElse(readAt.getIfPresent(holding), Long.MAX_VALUE)
                            >= draft.height())
                .forEach(wanted::add);
          }
        });
    for (RawTransaction failed : draft.silentFailures) {
      for (String denom : failed.feeDenoms()) {
        feeDenoms.add(denom);
        draft.movements.flow(denom);
        partiesToFee(failed).forEach(address -> wanted.add(new Holding(denom, address)));
      }
    }
    try {
      state
          .balances(draft.height(), wanted)
          .forEach(
              (holding, balance) -> {
                draft.read(holding.token(), holding.address(), balance);
                readAt.asMap().merge(holding, draft.height(), Math::min);
                feeDenoms.remove(holding.token());
              });
    } catch (NoState e) {
      stateUnlikelyUpTo.accumulateAndGet(draft.height() + BLOCKS_WITHOUT_STATE, Math::max);
    }
    draft.unsettledFees.addAll(feeDenoms);
  }

  private List<String> partiesToFee(RawTransaction failed) {
    return network.prefix().isEmpty()
        ? List.of()
        : Stream.concat(
                Stream.of(Addresses.ofModule(network.prefix(), "fee_collector")),
                failed.possiblePayers().stream()
                    .filter(payer -> Addresses.prefixOf(payer).equals(network.prefix())))
            .toList();
  }
}
