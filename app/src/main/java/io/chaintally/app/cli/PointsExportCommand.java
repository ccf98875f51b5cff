package io.chaintally.app.cli;

import static java.util.Objects.requireNonNull;

import io.chaintally.chains.ChainFormat;
import io.chaintally.points.Calculation;
import io.chaintally.points.Opening;
import io.chaintally.points.Records;
import io.chaintally.points.Standing;
import io.chaintally.points.batch.Attempt;
import io.chaintally.points.batch.BatchStore;
import io.chaintally.points.export.Leaderboard;
import io.chaintally.points.export.MerkleTree;
import io.chaintally.points.export.SetBalances;
import io.chaintally.points.programme.Programme;
import io.chaintally.schemas.Failure;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "export", description = "Work out a programme's points, and print them.")
final class PointsExportCommand extends ProgrammeCommand {
  enum Format {
    CSV,
    MERKLE,
    COSMWASM
  }

  private static final String LATEST = "latest";

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "csv (the default), merkle (OpenZeppelin's standard-v1), or cosmwasm (set_balances messages, for the accounts of --network).")
  private Format format = Format.CSV;

  @Option(
      names = "--batch",
      paramLabel = "N",
      description = "Print this published batch, or the latest, and work nothing out.")
  private @Nullable String batch;

  @Option(
      names = "--per-message",
      paramLabel = "N",
      description = "Balances in a set_balances message (default: ${DEFAULT-VALUE}).")
  private int perMessage = 1000;

  @Override
  void operate(Programme programme, Records records) throws IOException {
    Usage.check(perMessage > 0, "--per-message must be at least 1");
    Usage.check(
        batch == null || batch.matches(LATEST + "|[0-9]{1,9}"),
        "--batch takes a number, or latest");
    Usage.check(
        batch == null || until(programme) == null, "A batch has its own end: leave out --until");
    Predicate<String> isOnChain =
        format == Format.COSMWASM ? contractChain(programme, records) : any -> true;
    Programme.Leaf leaf = programme.leaf();
    List<Standing> standings;
    if (batch == null) {
      standings =
          Calculation.run(sources(programme, records), Opening.NONE, this::noteIfUnheld)
              .standings();
    } else {
      BatchStore store = new BatchStore(records.clickHouse(), programme.name());
      Attempt published =
          batch.equals(LATEST) ? store.lastPublished() : store.published(Integer.parseInt(batch));
      if (published == null) {
        throw new Failure(
            "%s has no such published batch".formatted(programme.name()),
            "See `chaintally points status`");
      }
      note("Batch %d, up to %s.", published.batch().number(), published.batch().until());
      leaf = Programme.Leaf.valueOf(published.rules().leaf().toUpperCase(Locale.ROOT));
      standings = store.standings(published);
    }
    // The terminal's writer locks for each call.
    Writer out = new BufferedWriter(out(), 1 << 16);
    switch (format) {
      case CSV -> Leaderboard.write(standings, out);
      case MERKLE -> writeTree(new MerkleTree(leaf, standings), out);
      case COSMWASM -> {
        SetBalances messages = new SetBalances(standings, programme.listedAddresses(), isOnChain);
        noteLeftOut(messages.leftOut(), "addresses of that network");
        messages.write(perMessage, out);
      }
    }
    out.flush();
    if (out().checkError()) {
      throw new Failure(
          "Standard output did not take the whole export",
          "If it went to a file, check the disk's space");
    }
  }

  private void writeTree(MerkleTree tree, Writer out) throws IOException {
    noteLeftOut(tree.leftOut(), "EVM addresses");
    if (tree.root() == null) {
      throw new Failure(
          "No account has a leaf, and a Merkle tree needs one", "See the points with --format csv");
    }
    note("The root is %s.", tree.root());
    tree.write(out);
  }

  private void noteLeftOut(int accounts, String kind) {
    if (accounts > 0) {
      note(
          "%d accounts with points are LEFT OUT, since they are not %s. Link each to one.",
          accounts, kind);
    }
  }

  /** The contract stores any text, so an address of another chain would take its points away. */
  private Predicate<String> contractChain(Programme programme, Records records) {
    Set<String> choice =
        network == null && !programme.networks().isEmpty()
            ? programme.networks()
            : records.networks().keySet();
    ChainFormat chain =
        requireNonNull(records.networks().get(onlyOne(new TreeSet<>(choice)))).format();
    return account -> {
      try {
        return chain.address(account).equals(account);
      } catch (IllegalArgumentException e) {
        return false;
      }
    };
  }
}
