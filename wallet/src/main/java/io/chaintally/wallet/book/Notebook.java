package io.chaintally.wallet.book;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import java.util.Map;

/** One network's notes in the book. A write reads nothing first, so none is ever lost. */
public final class Notebook {
  private static final String WRITE =
      """
      INSERT INTO notes VALUES (?, ?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET value = excluded.value, weight = excluded.weight
      WHERE excluded.weight > weight OR (excluded.weight = weight AND excluded.value != value)
      """;

  private static final Map<Integer, Note.Weight> WEIGHTS =
      Maps.uniqueIndex(List.of(Note.Weight.values()), weight -> weight.stored);

  private final Database database;
  private final String network;

  Notebook(Database database, String network) {
    this.database = database;
    this.network = network;
  }

  public Notes read() {
    return new Notes(
        Lists.transform(
            database.query(
                "SELECT kind, subject, value, weight FROM notes WHERE network = ?", network),
            row ->
                new Note(
                    Note.Kind.valueOf(row.get(0)),
                    row.get(1),
                    row.get(2),
                    requireNonNull(WEIGHTS.get(Integer.parseInt(row.get(3)))))));
  }

  /** Writes all or nothing, and returns how many notes are new or changed. */
  @CanIgnoreReturnValue
  public int write(List<Note> notes) {
    return database.update(
        WRITE,
        Lists.transform(
            new Notes(notes).all(),
            note ->
                List.of(
                    network,
                    note.kind().name(),
                    note.subject(),
                    note.value(),
                    note.weight().stored)));
  }

  /** Returns whether there was such a note. */
  public boolean remove(Note.Kind kind, String subject) {
    return database.update(
            "DELETE FROM notes WHERE network = ? AND kind = ? AND subject = ?",
            List.of(List.of(network, kind.name(), subject)))
        > 0;
  }
}
