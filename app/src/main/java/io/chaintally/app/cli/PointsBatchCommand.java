package io.chaintally.app.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.chaintally.app.points.Batches;
import io.chaintally.points.Records;
import io.chaintally.points.batch.Attempt;
import io.chaintally.points.batch.Batch;
import io.chaintally.points.batch.BatchStore;
import io.chaintally.points.programme.Programme;
import io.chaintally.points.programme.Span;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "batch",
    description = "Publish the batch that is due. After a refusal, the same command tries again.")
final class PointsBatchCommand extends ProgrammeCommand {
  @Option(
      names = "--recompute",
      description = "Work all points out from the start, and replace those that are published.")
  private boolean afresh;

  @Override
  void operate(Programme programme, Records records) {
    long until = requireNonNullElse(until(programme), programme.lastBoundary(records.now()));
    Attempt published = new BatchStore(records.clickHouse(), programme.name()).lastPublished();
    long done = published == null ? programme.span().from() : published.until();
    if (until(programme) == null && until <= done) {
      if (!afresh || published == null) {
        say(
            "%s: no batch is due. %s",
            programme.name(),
            published == null
                ? "The first has not ended yet, and --until ends one earlier."
                : "Points are published up to %s, and --recompute publishes them again."
                    .formatted(Span.text(done)));
        return;
      }
      until = Math.min(done, programme.span().to());
    }
    Batch batch = Batches.publish(programme, records, until, afresh);
    batch
        .sources()
        .forEach(source -> noteIfUnheld(source.name(), requireNonNull(source.addresses())));
    say("%s", Batches.describe(batch));
    Batch.Totals totals = requireNonNull(batch.totals());
    if (totals.merkleRoot() != null) {
      say("The Merkle root is %s.", totals.merkleRoot());
    }
    if (totals.withoutLeaf() > 0) {
      note(
          "%d accounts are LEFT OUT of the tree, since they are not EVM addresses.",
          totals.withoutLeaf());
    }
  }
}
