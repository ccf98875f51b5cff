package io.chaintally.ingest.cosmos;

import com.google.common.collect.Maps;
import io.chaintally.chains.cosmos.CosmosFormat;
import io.chaintally.ingest.NodeException;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.math.BigInteger;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads all holders of tokens at one height, up to a limit on all of them together. */
final class HolderLists {
  private static final Logger LOG = LoggerFactory.getLogger(HolderLists.class);
  private static final int PAGE = 1000;
  private static final int HOLDERS_PER_REPORT = 50_000;

  /** A long list is not started again for one failed page. */
  private static final Retry RETRY =
      Retry.of(
          "holders",
          RetryConfig.custom()
              .maxAttempts(8)
              .intervalFunction(IntervalFunction.ofExponentialBackoff(Duration.ofMillis(50), 2))
              .retryExceptions(NodeException.class)
              .build());

  private final ChainState state;
  private final Draft draft;
  private int room;

  HolderLists(ChainState state, Draft draft, int limit) {
    this.state = state;
    this.draft = draft;
    room = limit;
  }

  /** Every denom, the native one first. */
  void readDenoms(String coin) {
    Map<String, BigInteger> supplies = RETRY.executeSupplier(() -> state.denoms(draft.height()));
    if (supplies == null) {
      throw new NodeException("the node did not list the denoms of block " + draft.height());
    }
    Set<String> denoms = new LinkedHashSet<>(coin.isEmpty() ? List.of() : List.of(coin));
    denoms.addAll(supplies.keySet());
    denoms.addAll(draft.movements.flows.keySet());
    for (String denom : denoms) {
      if (CosmosFormat.isDenom(denom) && !ChainState.isContract(denom)) {
        draft.movements.flow(denom).gap =
            "The node's list of its holders at the start block was not whole.";
        read(denom, supplies.getOrDefault(denom, BigInteger.ZERO), true);
      }
    }
  }

  /** It stays partial if the contract does not list its holders, or no node has the state. */
  void readContract(String contract, boolean isFirst) {
    draft.movements.flow(contract);
    try {
      BigInteger supply = state.supplies(draft.height(), List.of(contract)).get(contract);
      if (supply != null) {
        read(contract, supply, isFirst);
      }
    } catch (NoState e) {
      LOG.warn("The holders of {} are not read: {}.", contract, e.getMessage());
    }
  }

  private void read(String token, BigInteger supply, boolean isFirst) {
    Map<String, BigInteger> holders = new LinkedHashMap<>();
    String next = "";
    int listed = 0;
    do {
      String from = next;
      ChainState.Page page =
          RETRY
              .executeSupplier(
                  () -> Optional.ofNullable(state.holders(draft.height(), token, from, PAGE)))
              .orElse(null);
      if (page == null) {
        return;
      }
      int before = listed;
      listed += page.balances().size();
      if (listed > room) {
        LOG.warn(
            "{} stays partial: it has more holders than --opening-balances leaves room for.",
            token);
        draft.movements.flow(token).gap =
            "It had more holders than --opening-balances left room for.";
        return;
      }
      if (listed / HOLDERS_PER_REPORT > before / HOLDERS_PER_REPORT) {
        LOG.info("Read {} holders of {} at block {} so far.", listed, token, draft.height());
      }
      holders.putAll(Maps.filterValues(page.balances(), balance -> balance.signum() > 0));
      next = page.next();
    } while (!next.isEmpty());
    // Only the sum shows that nobody is missing.
    if (holders.values().stream().reduce(BigInteger.ZERO, BigInteger::add).equals(supply)) {
      room -= holders.size();
      draft.readAll(token, holders, isFirst);
    }
  }
}
