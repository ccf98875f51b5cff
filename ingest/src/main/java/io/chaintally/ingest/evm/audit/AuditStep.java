package io.chaintally.ingest.evm.audit;

import static io.chaintally.chains.evm.EvmFormat.ZERO_ADDRESS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.ImmutableTable;
import com.google.common.collect.Lists;
import com.google.common.collect.Table;
import io.chaintally.avro.Audit;
import io.chaintally.avro.Coverage;
import io.chaintally.avro.Doubt;
import io.chaintally.avro.Reading;
import io.chaintally.chains.evm.EvmAsset;
import io.chaintally.ingest.Listing;
import io.chaintally.ingest.Listing.Sample;
import io.chaintally.ingest.evm.BalanceReader;
import io.chaintally.ingest.evm.Question;
import io.chaintally.ingest.evm.Question.BlockId;
import io.chaintally.ingest.evm.Readings;
import io.chaintally.ingest.evm.audit.Watch.Sweep;
import io.chaintally.schemas.Amounts;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One audit: samples of the tokens that are due, and a page of one sweep. Progress is noted only by
 * {@link #finish}, so a step that fails is done again.
 */
final class AuditStep {
  /** The node lacks the state of the top block. */
  static final class NoState extends RuntimeException {
    private static final long serialVersionUID = 1L;

    NoState(BlockId block) {
      super("the node has no state for block " + block.height(), null, false, false);
    }
  }

  private static final Sample NO_HOLDERS = new Sample(Set.of(), false);

  private final BalanceReader reader;
  private final Listing listing;
  private final BlockId top;
  private final Duration now;

  /** Whether the index has reached the top block, so that its balances can be compared here. */
  private final boolean exact;

  private final Table<String, String, BigInteger> balances = HashBasedTable.create();
  private final List<Doubt> doubts = new ArrayList<>();
  private final List<Runnable> progress = new ArrayList<>();

  AuditStep(BalanceReader reader, Listing listing, BlockId top, Duration now) {
    this.reader = reader;
    this.listing = listing;
    this.top = top;
    this.now = now;
    exact = listing.hash().equals(top.hash());
  }

  void sample(List<Watch> watches, String fromAddress, Duration longestInterval) {
    Map<String, Sample> samples =
        listing.samples(Lists.transform(watches, watch -> watch.token), fromAddress);
    List<Question> questions = new ArrayList<>();
    for (Watch watch : watches) {
      Sample sample = samples.getOrDefault(watch.token.id(), NO_HOLDERS);
      questions.addAll(balancesOf(watch.token, sample.addresses()));
      if (hasSupply(watch.token)) {
        questions.add(Question.supply(listed(), Watch.assetOf(watch.token)));
        questions.add(Question.balance(listed(), Watch.assetOf(watch.token), ZERO_ADDRESS));
      }
    }
    Readings readings = read(questions);
    for (Watch watch : watches) {
      Sample sample = samples.getOrDefault(watch.token.id(), NO_HOLDERS);
      keep(watch.token, sample.addresses(), readings);
      boolean answers = sample.addresses().isEmpty() || balances.containsRow(watch.token.id());
      BigInteger gap = supplyGap(watch.token, readings);
      Sweep sweep = answers ? sweepFor(watch, sample, gap, readings) : null;
      progress.add(
          () -> {
            watch.checked(exact ? top.hash() : null, longestInterval);
            watch.read(top.height(), now);
            watch.sweep = sweep;
            watch.sweptGap = gap;
          });
    }
  }

  void sweep(Watch watch, int limit) {
    Sweep sweep = requireNonNull(watch.sweep);
    Listing.Page found =
        listing.holdersAfter(watch.token.id(), sweep.after(), sweep.onlyUnknown(), limit);
    List<String> page = found.addresses();
    keep(watch.token, page, read(balancesOf(watch.token, page)));
    boolean last = found.last();
    if (last && sweep.verdict() != null) {
      doubts.add(sweep.verdict());
    }
    progress.add(
        () -> {
          watch.read(top.height(), now);
          watch.sweep =
              last
                  ? null
                  : new Sweep(sweep.onlyUnknown(), page.get(page.size() - 1), sweep.verdict());
        });
  }

  /** Null if all that was read is listed so already. */
  @Nullable Audit finish() {
    Table<String, String, BigInteger> listed =
        exact && !balances.isEmpty()
            ? listing.balances(balances.rowKeySet(), balances.columnKeySet())
            : ImmutableTable.of();
    List<Reading> news = new ArrayList<>();
    for (String token : balances.rowKeySet()) {
      for (Map.Entry<String, BigInteger> held : balances.row(token).entrySet()) {
        if (!held.getValue().equals(listed.get(token, held.getKey()))) {
          news.add(new Reading(token, held.getKey(), Amounts.toBytes(held.getValue())));
        }
      }
    }
    progress.forEach(Runnable::run);
    return news.isEmpty() && doubts.isEmpty() ? null : new Audit(news, doubts, List.of());
  }

  private @Nullable Sweep sweepFor(Watch watch, Sample sample, BigInteger gap, Readings readings) {
    if (watch.token.coverage() == Coverage.unreliable) {
      return new Sweep(false, "", null);
    }
    if (gap.signum() != 0 && !gap.equals(watch.sweptGap)) {
      return new Sweep(false, "", missingHolders(watch.token, gap, readings));
    }
    return sample.hasUnknown() ? new Sweep(true, "", null) : null;
  }

  /** By how much totalSupply exceeds the balances. Zero if the zero address holds just that. */
  private BigInteger supplyGap(Listing.Token token, Readings readings) {
    BigInteger total =
        hasSupply(token) ? readings.of(Question.supply(listed(), Watch.assetOf(token))) : null;
    BigInteger gap = total == null ? BigInteger.ZERO : total.subtract(token.supply());
    return gap.equals(heldByZero(token, readings)) ? BigInteger.ZERO : gap;
  }

  /** Some tokens go on counting what was burnt, so only a larger gap shows a missing holder. */
  private @Nullable Doubt missingHolders(Listing.Token token, BigInteger gap, Readings readings) {
    if (gap.compareTo(heldByZero(token, readings)) <= 0
        || gap.compareTo(listing.burnt(token.id())) <= 0) {
      return null;
    }
    return new Doubt(
        token.id(),
        "Holders are missing from its logs: totalSupply exceeds the listed balances by " + gap);
  }

  private BigInteger heldByZero(Listing.Token token, Readings readings) {
    return requireNonNullElse(
        readings.of(Question.balance(listed(), Watch.assetOf(token), ZERO_ADDRESS)),
        BigInteger.ZERO);
  }

  private static boolean hasSupply(Listing.Token token) {
    return token.coverage() == Coverage.complete && !Watch.assetOf(token).equals(EvmAsset.COIN);
  }

  private BlockId listed() {
    return new BlockId(listing.height(), listing.hash());
  }

  private List<Question> balancesOf(Listing.Token token, Collection<String> holders) {
    EvmAsset asset = Watch.assetOf(token);
    return holders.stream().map(holder -> Question.balance(top, asset, holder)).toList();
  }

  private Readings read(List<Question> questions) {
    Readings readings = reader.read(questions);
    if (readings.withoutState().contains(top)) {
      throw new NoState(top);
    }
    return readings;
  }

  private void keep(Listing.Token token, Collection<String> holders, Readings readings) {
    EvmAsset asset = Watch.assetOf(token);
    for (String holder : holders) {
      BigInteger balance = readings.of(Question.balance(top, asset, holder));
      if (balance != null) {
        balances.put(token.id(), holder, balance);
      }
    }
  }
}
