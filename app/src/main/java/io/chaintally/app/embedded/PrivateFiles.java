package io.chaintally.app.embedded;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/** Files that only their owner can read, and that a crash never leaves half written. */
public final class PrivateFiles {
  private static final ObjectMapper JSON = new ObjectMapper();

  private PrivateFiles() {}

  public static <T> Optional<T> read(Path file, TypeReference<T> type) {
    try {
      return Optional.of(JSON.readValue(Files.readAllBytes(file), type));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      // The parser's message could quote a password.
      throw new Failure(
          "Cannot read " + file, "Check its permissions, or restore it if it is damaged");
    }
  }

  public static void write(Path file, Object value) {
    try {
      writeBytes(file, JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(value));
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  public static void writeBytes(Path file, byte[] bytes) {
    try {
      // A temporary file is made with mode 0600.
      Path draft = Files.createTempFile(file.toAbsolutePath().getParent(), "draft", null);
      try {
        Files.write(draft, bytes, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw new Failure("Cannot write " + file, "Check the disk's space and permissions", e);
    }
  }
}
