package io.chaintally.app.cli;

import io.chaintally.wallet.book.Note;
import io.chaintally.wallet.book.Ownership;
import io.chaintally.wallet.book.Subject;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands that mark and describe. */
final class WalletNotes {
  private WalletNotes() {}

  abstract static class Mark extends WalletAction {
    @Parameters(index = "0", paramLabel = "ADDRESS", description = "In any valid spelling.")
    private String address = "";

    @Parameters(index = "1..*", paramLabel = "DESCRIPTION", description = "Any words.")
    private List<String> words = new ArrayList<>();

    abstract Ownership ownership();

    @Override
    int run(WalletVisit visit) {
      String id = visit.address(address);
      List<Note> notes = new ArrayList<>();
      notes.add(Note.typed(Note.Kind.OWNERSHIP, id, ownership()));
      String description = String.join(" ", words).strip();
      if (!description.isEmpty()) {
        notes.add(Note.typed(Note.Kind.ADDRESS, id, description));
      }
      visit.notebook().write(notes);
      visit.say("%s is %s.".formatted(id, ownership()));
      return DONE;
    }
  }

  @Command(name = "owned", description = "Mark an address as yours.")
  static final class Owned extends Mark {
    @Override
    Ownership ownership() {
      return Ownership.OWNED;
    }
  }

  @Command(name = "foreign", description = "Mark an address as somebody else's.")
  static final class Foreign extends Mark {
    @Override
    Ownership ownership() {
      return Ownership.FOREIGN;
    }
  }

  @Command(name = "unmark", description = "Take an address's mark away.")
  static final class Unmark extends WalletAction {
    @Parameters(paramLabel = "ADDRESS", description = "Its description stays.")
    private String address = "";

    @Override
    int run(WalletVisit visit) {
      String id = visit.address(address);
      boolean had = visit.notebook().remove(Note.Kind.OWNERSHIP, id);
      visit.say(id + (had ? " is unmarked." : " had no mark."));
      return DONE;
    }
  }

  @Command(name = "describe", description = "Describe an address or a transaction.")
  static final class Describe extends WalletAction {
    @Parameters(index = "0", paramLabel = "ADDRESS|HASH", description = "What to describe.")
    private String subject = "";

    @Parameters(
        index = "1..*",
        arity = "1..*",
        paramLabel = "DESCRIPTION",
        description = "Any words.")
    private List<String> words = new ArrayList<>();

    @Override
    int run(WalletVisit visit) {
      String description = String.join(" ", words).strip();
      Usage.check(!description.isEmpty(), "The description is empty: `undescribe` removes one");
      Subject found = visit.subject(subject);
      visit
          .notebook()
          .write(List.of(Note.typed(Note.descriptionOf(found), found.id(), description)));
      visit.say("%s: %s".formatted(found.id(), description));
      return DONE;
    }
  }

  @Command(name = "undescribe", description = "Remove a description.")
  static final class Undescribe extends WalletAction {
    @Parameters(paramLabel = "ADDRESS|HASH", description = "An address keeps its mark.")
    private String subject = "";

    @Override
    int run(WalletVisit visit) {
      Subject found = visit.subject(subject);
      boolean had = visit.notebook().remove(Note.descriptionOf(found), found.id());
      visit.say(found.id() + (had ? " has no description now." : " had no description."));
      return DONE;
    }
  }
}
