package io.chaintally.ingest.evm.audit;

import static java.util.Comparator.comparing;

import com.google.common.collect.Comparators;
import io.chaintally.avro.Coverage;
import io.chaintally.chains.evm.EvmAsset;
import io.chaintally.ingest.Listing;
import io.chaintally.ingest.evm.Suspects;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The tokens in the auditor's memory. Those that move come in at once. All others come in by rounds
 * through the whole index: one after each start, and more if there are too many to keep.
 */
final class Watchlist {
  static final int CAPACITY = 20_000;

  private static final int MOVES_PER_SCAN = 1000;
  private static final int ROUND_PAGE = 200;
  private static final Duration SHORTEST_CEILING = Duration.ofSeconds(2);
  private static final Comparator<Watch> URGENCY =
      comparing((Watch watch) -> !watch.moved).thenComparing(Watch::dueAt);

  private final Map<String, Watch> watches = new HashMap<>();
  private final Suspects suspects;
  private final Pace pace;
  private long scannedSequence = -1;

  /** Whether a token that is not in memory may have moved unchecked. */
  private boolean owesRound = true;

  private boolean inOwedRound;
  private boolean overflowed;
  private String roundAfter = "";
  private Duration nextIdlePage = Duration.ZERO;

  Watchlist(Suspects suspects, Pace pace) {
    this.suspects = suspects;
    this.pace = pace;
  }

  void takeInMoves(Listing listing) {
    if (scannedSequence >= 0 && scannedSequence < listing.sequence()) {
      List<Listing.Token> moved = listing.movedAfter(scannedSequence, MOVES_PER_SCAN);
      owesRound |= moved.size() == MOVES_PER_SCAN;
      for (Listing.Token token : moved) {
        Watch watch = watch(token);
        if (watch != null) {
          watch.moved = !listing.hash().equals(watch.checkedHash);
        }
      }
      trim();
    }
    scannedSequence = listing.sequence();
  }

  boolean wantsPage(Duration now) {
    return (owesRound || inOwedRound || (overflowed && now.compareTo(nextIdlePage) >= 0))
        && watches.values().stream().filter(Watch::isUnchecked).count() < ROUND_PAGE;
  }

  void takeInPage(Listing listing, Duration now) {
    List<Listing.Token> page = listing.tokensAfter(roundAfter, ROUND_PAGE);
    if (roundAfter.isEmpty()) {
      inOwedRound = owesRound;
      owesRound = false;
    }
    page.forEach(this::watch);
    boolean last = page.size() < ROUND_PAGE;
    roundAfter = last ? "" : page.get(ROUND_PAGE - 1).id();
    inOwedRound &= !last;
    nextIdlePage = now.plus(pace.timePerToken().multipliedBy(ROUND_PAGE));
    trim();
  }

  /** Takes note of a token as it is listed now. Null if it cannot be audited. */
  @Nullable Watch watch(Listing.Token token) {
    if (!EvmAsset.isReadable(token.id(), token.decimals())) {
      return null;
    }
    if (token.coverage() == Coverage.unreliable) {
      suspects.add(Watch.assetOf(token).contract());
    }
    Watch watch = watches.computeIfAbsent(token.id(), id -> new Watch(token));
    watch.update(token);
    return watch;
  }

  /** For a token that a reorganisation took back. */
  void remove(String id) {
    watches.remove(id);
  }

  /**
   * @param still whether the chain has stopped, so that there is nothing to wait for
   */
  List<Watch> due(String hash, Duration now, boolean still) {
    return watches.values().stream()
        .filter(watch -> watch.sweep == null && !watch.isSettledAt(hash))
        .filter(watch -> still || watch.dueAt().compareTo(now) <= 0)
        .collect(Comparators.least(pace.tokensPerStep(), URGENCY));
  }

  /** They take turns, because each step puts a token's time forward. */
  @Nullable Watch nextSweep() {
    return watches.values().stream()
        .filter(watch -> watch.sweep != null)
        .min(comparing(Watch::readAt))
        .orElse(null);
  }

  Duration longestInterval() {
    return Comparators.max(SHORTEST_CEILING, pace.timePerToken().multipliedBy(watches.size()));
  }

  boolean isSettledAt(String hash) {
    return !owesRound
        && !inOwedRound
        && watches.values().stream().allMatch(watch -> watch.isSettledAt(hash));
  }

  void forgetFrom(long height) {
    watches.values().forEach(watch -> watch.forgetFrom(height));
  }

  private void trim() {
    if (watches.size() > CAPACITY) {
      Collection<Watch> dropped =
          watches.values().stream()
              .collect(
                  Comparators.least(
                      watches.size() - CAPACITY,
                      comparing(Watch::isOwed).thenComparing(Watch::readAt)));
      dropped.forEach(watch -> remove(watch.token.id()));
      owesRound |= dropped.stream().anyMatch(Watch::isOwed);
      overflowed = true;
    }
  }
}
