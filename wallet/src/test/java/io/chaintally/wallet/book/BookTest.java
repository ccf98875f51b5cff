package io.chaintally.wallet.book;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BookTest {
  @TempDir Path folder;

  @Test
  void theFileItsJournalAndTheHistoryAreTheOwnersAlone() throws Exception {
    Path file = folder.resolve("new folder/my book?.db");
    try (Book book = new Book(file)) {
      assertThat(List.of(mode(file), mode(book.historyFile()))).containsOnly("rw-------");
      assertThat(mode(file.getParent())).isEqualTo("rwx------");
    }
    try (Connection other = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
        Statement writing = other.createStatement()) {
      writing.executeUpdate("BEGIN; INSERT INTO settings VALUES ('a', 'b')");
      assertThat(mode(Path.of(file + "-journal"))).isEqualTo("rw-------");
    }
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
    new Book(file).close();
    assertThat(mode(file)).isEqualTo("rw-------");
  }

  @Test
  void booksThatAreOpenAtOnceLoseNoWrite() {
    Path file = folder.resolve("book");
    IntStream.range(0, 4)
        .mapToObj(
            writer ->
                CompletableFuture.runAsync(
                    () -> {
                      try (Book book = new Book(file)) {
                        for (int i = 0; i < 20; i++) {
                          book.notes("n")
                              .write(List.of(Note.typed(Note.Kind.ADDRESS, writer + "-" + i, "x")));
                        }
                      }
                    },
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);

    try (Book book = new Book(file)) {
      assertThat(book.notes("n").read().addresses()).hasSize(80);
    }
  }

  @Test
  void anImportNeverReplacesWhatWasTypedAndARemovedNoteLeavesTheFile() throws Exception {
    Path file = folder.resolve("book");
    try (Book book = new Book(file)) {
      Notebook notes = book.notes("n");
      notes.write(List.of(Note.typed(Note.Kind.ADDRESS, "a", "my secret")));

      assertThat(
              notes.write(List.of(new Note(Note.Kind.ADDRESS, "a", "lnd", Note.Weight.IMPORTED))))
          .isZero();
      assertThat(notes.read().ofAddress("a")).isEqualTo("my secret");
      assertThat(book.notes("other").read().all()).isEmpty();
      assertThat(notes.remove(Note.Kind.ADDRESS, "a")).isTrue();
    }
    assertThat(Files.readString(file, ISO_8859_1)).doesNotContain("my secret");
  }

  @ParameterizedTest
  @CsvSource({
    "true, PRAGMA user_version = 99, newer Chaintally",
    "false, CREATE TABLE other (x), no wallet book"
  })
  void aFileThatIsNotOursToChangeIsLeftAlone(boolean isBook, String sql, String message)
      throws Exception {
    Path file = folder.resolve("book");
    if (isBook) {
      new Book(file).close();
    }
    try (Connection other = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = other.createStatement()) {
      statement.executeUpdate(sql);
    }
    byte[] before = Files.readAllBytes(file);

    assertThatThrownBy(() -> new Book(file))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(message);
    assertThat(file).hasBinaryContent(before);
  }

  private static String mode(Path file) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
  }
}
