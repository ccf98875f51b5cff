package io.chaintally.wallet.book;

import io.chaintally.files.Column;
import io.chaintally.files.Sheet;
import io.chaintally.schemas.Failure;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Marks and descriptions as CSV. */
public final class NotesFile {
  private static final Column ADDRESS =
      Column.required("address", "subject", "addr", "wallet", "account");
  private static final Column OWNERSHIP = Column.optional("ownership", "mark", "status", "owner");
  private static final Column DESCRIPTION =
      Column.optional("description", "label", "name", "note", "notes", "comment", "memo");

  private static final Map<String, Ownership> WORDS =
      Map.of(
          "owned", Ownership.OWNED,
          "own", Ownership.OWNED,
          "mine", Ownership.OWNED,
          "foreign", Ownership.FOREIGN,
          "unmarked", Ownership.UNMARKED,
          "unknown", Ownership.UNMARKED);

  private NotesFile() {}

  /**
   * Reads the whole file, or throws for its first bad line.
   *
   * @param usual for an address whose row has no ownership, or null to leave it as it is
   */
  public static List<Note> read(
      Path file, @Nullable Ownership usual, Function<String, Optional<Subject>> identify) {
    Sheet sheet = Sheet.read(file, ADDRESS, OWNERSHIP, DESCRIPTION);
    if (usual == null && !sheet.has(OWNERSHIP)) {
      throw new Failure(
          file + " has no column `ownership`",
          "Add one, or say what all its addresses are with --as owned, foreign or unmarked");
    }
    Notes read = new Notes(List.of());
    for (Sheet.Row row : sheet.rows()) {
      Subject subject =
          row.parsed(
              ADDRESS,
              text ->
                  identify
                      .apply(text)
                      .orElseThrow(
                          () -> new IllegalArgumentException("this network has no such address")));
      Ownership ownership =
          row.has(OWNERSHIP) ? row.parsed(OWNERSHIP, NotesFile::ownership) : usual;
      if (ownership != null && ownership != Ownership.UNMARKED && subject.isAddress()) {
        add(read, row, Note.Kind.OWNERSHIP, subject, ownership.toString());
      } else if (!subject.isAddress() && (row.has(OWNERSHIP) || !row.has(DESCRIPTION))) {
        throw row.failure(
            subject.id() + " is a transaction, which takes a description and no ownership",
            "Correct the row");
      }
      if (row.has(DESCRIPTION)) {
        add(read, row, Note.descriptionOf(subject), subject, row.text(DESCRIPTION));
      }
    }
    return read.all();
  }

  private static void add(
      Notes read, Sheet.Row row, Note.Kind kind, Subject subject, String value) {
    if (value.length() > Note.MAX_LENGTH) {
      throw row.failure(
          "the description has over " + Note.MAX_LENGTH + " characters", "Shorten it");
    }
    if (read.find(kind, subject.id())
        .filter(earlier -> !earlier.value().equals(value))
        .isPresent()) {
      throw row.failure(
          "an earlier line says something else about " + subject.id(), "Keep one of the two");
    }
    read.add(Note.typed(kind, subject.id(), value));
  }

  private static Ownership ownership(String text) {
    Ownership found = WORDS.get(text.toLowerCase(Locale.ROOT));
    if (found == null) {
      throw new IllegalArgumentException("expected owned, foreign or unmarked");
    }
    return found;
  }
}
