package io.chaintally.ingest.algorand;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.chaintally.avro.AlgorandAccount;
import io.chaintally.avro.AlgorandRound;
import io.chaintally.schemas.Amounts;
import io.chaintally.schemas.Failure;
import io.chaintally.schemas.Voting;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The online accounts before a start above round 0, kept up to date with the node's deltas. */
final class Seed {

  private static final BigInteger MICROALGOS_PER_ALGO =
      BigInteger.valueOf(Voting.MICRO_ALGOS_PER_ALGO);

  /**
   * Accounts as they stood after rounds from the first to the last. Every later change is in a
   * delta, which then replaces the listed value.
   */
  record Listing(List<AlgorandAccount> accounts, long firstRound, long lastRound) {}

  private final SeedOrigin origin;
  private final long start;
  private final Map<ByteBuffer, AlgorandAccount> online = new LinkedHashMap<>();
  private long round;

  private Seed(SeedOrigin origin, Listing listing, long start) {
    this.origin = origin;
    this.start = start;
    round = listing.firstRound();
    apply(listing.accounts(), online);
  }

  /** Starts right after the listing, unless the user asks for a later round. */
  static Seed load(SeedOrigin origin, String genesisId, @Nullable Long asked) {
    Listing listing =
        origin instanceof SeedOrigin.File file
            ? SeedFile.read(file.path(), genesisId)
            : IndexerListing.read((SeedOrigin.Indexer) origin);
    long earliest = listing.lastRound() + 1;
    if (asked != null && asked < earliest) {
      throw new Failure(
          "The seed from %s allows a start at round %d or later, not at %d"
              .formatted(origin, earliest, asked),
          "Leave out --from or the seed");
    }
    return new Seed(origin, listing, requireNonNullElse(asked, earliest));
  }

  long start() {
    return start;
  }

  /** The last round whose delta is taken in. */
  long round() {
    return round;
  }

  boolean isBehind() {
    return round < start - 1;
  }

  void advance(AlgorandRound next) {
    apply(next.getAccounts(), online);
    round++;
  }

  /** The accounts that are online after the start round, if they add up to the node's totals. */
  List<AlgorandAccount> onlineAfter(AlgorandRound startRound) {
    Map<ByteBuffer, AlgorandAccount> after = new LinkedHashMap<>(online);
    apply(startRound.getAccounts(), after);
    BigInteger money = BigInteger.ZERO;
    BigInteger units = BigInteger.ZERO;
    for (AlgorandAccount account : after.values()) {
      BigInteger microAlgos = Amounts.unsigned(account.getMicroAlgos());
      BigInteger whole = microAlgos.divide(MICROALGOS_PER_ALGO);
      long levels = startRound.getRewardsLevel() - account.getRewardsBase();
      money = money.add(microAlgos).add(whole.multiply(BigInteger.valueOf(levels)));
      units = units.add(whole);
    }
    check("microAlgos", money, startRound.getOnlineMoney());
    check("whole ALGOs", units, startRound.getOnlineUnits());
    return List.copyOf(after.values());
  }

  private void check(String unit, BigInteger sum, @Nullable ByteBuffer nodeTotal) {
    BigInteger expected = Amounts.unsigned(requireNonNull(nodeTotal));
    if (!sum.equals(expected)) {
      throw new Failure(
          "The seed from %s gives %s %s online after round %d, and the node has %s"
              .formatted(origin, sum, unit, start, expected),
          "Use a seed of this network that lists every online account, expired keys included");
    }
  }

  private static void apply(List<AlgorandAccount> changes, Map<ByteBuffer, AlgorandAccount> to) {
    for (AlgorandAccount account : changes) {
      if (account.getStatus() == Voting.ONLINE) {
        to.put(account.getAddress(), account);
      } else {
        to.remove(account.getAddress());
      }
    }
  }
}
