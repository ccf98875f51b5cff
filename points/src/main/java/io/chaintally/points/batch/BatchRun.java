package io.chaintally.points.batch;

import static java.util.Objects.requireNonNull;

import io.chaintally.points.Calculation;
import io.chaintally.points.Days;
import io.chaintally.points.Fingerprint;
import io.chaintally.points.Holding;
import io.chaintally.points.Opening;
import io.chaintally.points.Records;
import io.chaintally.points.Result;
import io.chaintally.points.Sources;
import io.chaintally.points.export.MerkleTree;
import io.chaintally.points.programme.Programme;
import io.chaintally.points.programme.Span;
import io.chaintally.points.roster.RosterBook;
import io.chaintally.schemas.Failure;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One try at a batch. Until its last write, readers see only how its sources are doing. */
public final class BatchRun {
  private static final Logger LOG = LoggerFactory.getLogger(BatchRun.class);

  private final Programme programme;
  private final Records records;
  private final Function<RuntimeException, String> explainer;
  private final BatchStore store;
  private final long until;
  private final @Nullable Attempt previous;
  private final @Nullable Attempt base;
  private final long run;
  private final Map<String, Batch.SourceState> states = new LinkedHashMap<>();
  private long step;

  /**
   * Sets the tables up, and does no more yet.
   *
   * @param afresh whether to work everything out from the start, not from the last batch
   * @param explainer puts an error into words that may be shown in public
   */
  public BatchRun(
      Programme programme,
      Records records,
      long until,
      boolean afresh,
      Function<RuntimeException, String> explainer) {
    this.programme = programme;
    this.records = records;
    this.until = until;
    this.explainer = explainer;
    store = new BatchStore(records.clickHouse(), programme.name());
    store.create();
    run = store.newRun();
    previous = store.lastPublished();
    base = afresh ? null : previous;
    if (base != null && base.until() >= until) {
      throw new Failure(
          "%s is published up to %s already".formatted(programme.name(), base.batch().until()),
          "Choose a later time, or pass --recompute to replace its points");
    }
  }

  /** Throws what kept it from being published, which its state then shows too. */
  public Batch publish() {
    Sources sources = new Sources(programme, records, until);
    sources.names().forEach(name -> mark(name, Batch.State.READY, null, null));
    sources.problems().forEach(this::blame);
    Attempt whole;
    try {
      sources.requireReady();
      requireSamePast(sources);
      whole = calculate(sources);
    } catch (RuntimeException e) {
      giveUp(e);
      throw e;
    }
    // If this fails, nobody knows whether it was stored. So the rows stay.
    store.save(whole, ++step);
    try {
      store.dropBefore(run, programme.keep());
    } catch (RuntimeException e) {
      LOG.warn("Old batches stay until the next one. {}", explainer.apply(e));
    }
    return whole.batch();
  }

  private void requireSamePast(Sources sources) {
    if (base == null) {
      return;
    }
    Set<String> changed =
        Fingerprint.of(sources, base.until()).differences(requireNonNull(base.fingerprint()));
    if (!changed.isEmpty()) {
      throw new Failure(
          "Points up to %s are published, and what they rest on has changed: %s"
              .formatted(base.batch().until(), String.join(", ", changed)),
          "Undo that or date it later, or replace those points with `chaintally points batch --recompute`");
    }
  }

  private Attempt calculate(Sources sources) {
    Fingerprint fingerprint = Fingerprint.of(sources, until);
    RunRows rows = new RunRows(store, run);
    Result result =
        Calculation.run(
            sources,
            base == null ? Opening.NONE : new StoredOpening(store, base),
            new Calculation.Listener() {
              @Override
              public void started(String source) {
                mark(source, Batch.State.RUNNING, null, null);
                store.save(unpublished(Batch.State.RUNNING, null), ++step);
              }

              @Override
              public void add(String source, Holding holding) {
                rows.add(source, holding);
              }

              @Override
              public void finished(String source, long addresses) {
                mark(source, Batch.State.DONE, addresses, null);
              }
            });
    MerkleTree tree = new MerkleTree(programme.leaf(), result.standings());
    rows.finish(sources, result, tree);
    if (!Objects.equals(store.lastPublished(), previous)) {
      throw new Failure(
          "Another process published a batch meanwhile", "See `chaintally points status`");
    }
    if (!programme.referralRates().isEmpty()) {
      new RosterBook(records.clickHouse(), programme.name())
          .seal(Instant.ofEpochSecond(until), sources.roster());
    }
    Batch.Totals totals =
        new Batch.Totals(
            result.standings().size(), Days.plain(result.total()), tree.root(), tree.leftOut());
    return new Attempt(
        run,
        batch(Batch.State.PUBLISHED, null, totals),
        Rulebook.of(programme),
        fingerprint,
        result.referrals().size());
  }

  private void giveUp(RuntimeException error) {
    List.copyOf(states.values()).stream()
        .filter(source -> source.state() == Batch.State.RUNNING)
        .forEach(source -> blame(source.name(), error));
    Attempt failed = unpublished(Batch.State.after(error), explainer.apply(error));
    try {
      if (step > 0) {
        store.drop(run);
      }
      Attempt newest = store.newest();
      // A batch that waits is tried often.
      if (newest == null || !newest.batch().equals(failed.batch())) {
        store.save(failed, ++step);
      }
    } catch (RuntimeException also) {
      error.addSuppressed(also);
    }
  }

  private void blame(String source, RuntimeException error) {
    mark(source, Batch.State.after(error), null, explainer.apply(error));
  }

  private void mark(
      String source, Batch.State state, @Nullable Long addresses, @Nullable String problem) {
    states.put(source, new Batch.SourceState(source, state, addresses, problem));
  }

  private Attempt unpublished(Batch.State state, @Nullable String problem) {
    return new Attempt(run, batch(state, problem, null), Rulebook.of(programme), null, 0);
  }

  private Batch batch(Batch.State state, @Nullable String problem, Batch.@Nullable Totals totals) {
    return new Batch(
        programme.name(),
        previous == null ? 1 : previous.batch().number() + 1,
        state,
        Span.text(base == null ? programme.span().from() : base.until()),
        Span.text(until),
        problem,
        List.copyOf(states.values()),
        totals);
  }
}
