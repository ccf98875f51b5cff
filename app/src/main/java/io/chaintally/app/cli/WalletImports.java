package io.chaintally.app.cli;

import io.chaintally.schemas.Failure;
import io.chaintally.wallet.bitcoin.Dump;
import io.chaintally.wallet.bitcoin.LightningImport;
import io.chaintally.wallet.book.Note;
import io.chaintally.wallet.book.Notes;
import io.chaintally.wallet.book.NotesFile;
import io.chaintally.wallet.book.Ownership;
import io.chaintally.wallet.book.Subject;
import io.chaintally.wallet.ledger.ChainView;
import io.chaintally.wallet.ledger.Transaction;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that add many notes. Each writes all of them or none. */
final class WalletImports {
  private WalletImports() {}

  @Command(name = "import", description = "Read marks and descriptions from a CSV file.")
  static final class Csv extends WalletAction {
    @Parameters(
        paramLabel = "FILE",
        description = "With the columns address, ownership and description.")
    private Path file = Path.of("");

    @Option(
        names = "--as",
        paramLabel = "MARK",
        description = "owned, foreign or unmarked, for the rows that have no ownership.")
    private @Nullable Ownership usual;

    @Override
    int run(WalletVisit visit) {
      return write(visit, NotesFile.read(file, usual, visit.identifier()));
    }
  }

  @Command(name = "import-lnd", description = "Read the JSON that lncli and pool print.")
  static final class Lightning extends WalletAction {
    @Parameters(
        arity = "1..*",
        paramLabel = "FILE",
        description =
            "From listunspent, listchaintxns, listchannels, closedchannels, wallet listsweeps or"
                + " pool auction leases, in any order.")
    private List<Path> files = new ArrayList<>();

    @Override
    int run(WalletVisit visit) {
      List<Dump> dumps = files.stream().map(Dump::read).toList();
      LightningImport.Outcome outcome =
          LightningImport.of(
              dumps, hashes -> fetch(visit, hashes), visit.notebook().read(), visit.identifier());
      outcome.skipped().forEach(visit::note);
      return write(visit, outcome.notes());
    }

    private static Map<String, Transaction> fetch(WalletVisit visit, Set<String> hashes) {
      if (hashes.isEmpty()) {
        return Map.of();
      }
      ChainView chain = visit.chain();
      Map<String, Transaction> found = chain.named(hashes);
      if (!chain.findings().gaps().isEmpty()) {
        throw new Failure("Nothing was imported. " + chain.findings().gaps().get(0));
      }
      return found;
    }
  }

  @Command(name = "copy-notes", description = "Copy the notes on addresses from another network.")
  static final class Copy extends WalletAction {
    @Parameters(paramLabel = "NETWORK", description = "A fork of this one, or another EVM chain.")
    private String other = "";

    @Override
    int run(WalletVisit visit) {
      Notes theirs = visit.book().notes(other).read();
      Usage.check(
          !theirs.addresses().isEmpty(),
          "The book has notes on the networks %s".formatted(visit.book().networks()));
      Function<String, Optional<Subject>> identify = visit.identifier();
      Notes own = visit.notebook().read();
      List<Note> copies = new ArrayList<>();
      for (String address : theirs.addresses()) {
        Subject here = identify.apply(address).filter(Subject::isAddress).orElse(null);
        if (here == null) {
          visit.note("Skipped %s, which is no address of %s.".formatted(address, visit.network()));
          continue;
        }
        Stream.of(Note.Kind.OWNERSHIP, Note.Kind.ADDRESS)
            .filter(kind -> own.find(kind, here.id()).isEmpty())
            .flatMap(kind -> theirs.find(kind, address).stream())
            .forEach(
                note -> copies.add(new Note(note.kind(), here.id(), note.value(), note.weight())));
      }
      return write(visit, copies);
    }
  }

  private static int write(WalletVisit visit, List<Note> notes) {
    int changed = visit.notebook().write(notes);
    visit.say(
        "Read %d marks and descriptions, of which %d changed the book."
            .formatted(notes.size(), changed));
    return WalletAction.DONE;
  }
}
