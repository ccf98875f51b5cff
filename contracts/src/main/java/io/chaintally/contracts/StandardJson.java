package io.chaintally.contracts;

import static io.chaintally.contracts.LargeJson.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.CountingOutputStream;
import com.google.common.io.MoreFiles;
import io.chaintally.files.Text;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.FilterWriter;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The compiler's input, from whatever a user sent. The files' text stays on disk. */
final class StandardJson implements AutoCloseable {
  private static final int MAX_FILES = 20_000;
  private static final int MAX_NAME = 1000;
  private static final int MAX_SETTINGS = 1 << 20;
  private static final char BYTE_ORDER_MARK = '\ufeff';
  private static final String NOT_STANDARD =
      "This is not standard JSON for Solidity. It needs \"language\": \"Solidity\" and \"sources\".";

  /** How it is changed for one compile. */
  enum Variant {
    AS_GIVEN,
    /** Without the libraries' addresses. */
    UNLINKED,
    /** With a line break after each source. */
    RETOUCHED
  }

  /** Where a file's text lies in the spool, escaped for JSON. */
  private record Extent(long offset, long length) {}

  private final Spool texts = new Spool();
  private final CountingOutputStream written = new CountingOutputStream(texts.writing());
  private final Writer escaped = escaping(new OutputStreamWriter(written, UTF_8.newEncoder()));
  private final Map<String, Extent> files = new LinkedHashMap<>();
  private @Nullable String language;
  private JsonNode settings = JSON.createObjectNode();

  private StandardJson() throws IOException {}

  /**
   * From standard JSON, a build-info file or one Solidity file. One at a time, as the parser holds
   * a whole file.
   */
  static synchronized StandardJson read(Path sent, Target target) throws IOException {
    StandardJson input = new StandardJson();
    try {
      input.fill(sent, target);
      return input;
    } catch (IOException | RuntimeException e) {
      input.close();
      throw e;
    }
  }

  Set<String> files() {
    return files.keySet();
  }

  /** Writes it with only these files, and with this outputSelection. */
  void write(Variant variant, Collection<String> names, Map<String, ?> selection, Path to)
      throws IOException {
    ObjectNode changed = settings.deepCopy();
    // Neither changes the code. The model checker alone can run for hours.
    changed.remove(List.of("modelChecker", "stopAfter"));
    changed.set("outputSelection", JSON.valueToTree(selection));
    if (variant == Variant.UNLINKED) {
      changed.remove("libraries");
    }
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(to))) {
      out.write("{\"language\":\"Solidity\",\"sources\":{".getBytes(UTF_8));
      String separator = "";
      for (String name : names) {
        Extent text = requireNonNull(files.get(name));
        out.write((separator + JSON.writeValueAsString(name) + ":{\"content\":\"").getBytes(UTF_8));
        MoreFiles.asByteSource(texts.file()).slice(text.offset(), text.length()).copyTo(out);
        out.write((variant == Variant.RETOUCHED ? "\\n\"}" : "\"}").getBytes(UTF_8));
        separator = ",";
      }
      out.write(("},\"settings\":" + changed + "}").getBytes(UTF_8));
    }
  }

  private void fill(Path sent, Target target) throws IOException {
    try (Reader text = open(sent)) {
      int first = skipBlanks(text);
      if (first < 0) {
        throw new Rejection("The source is empty. Send a Solidity file or standard JSON.");
      }
      if (first != '{') {
        readSolidity(sent, target);
      } else {
        skipOuterBrace(text);
        readJson(new LargeJson(text, Spool.MAX_BYTES));
      }
    } catch (JsonProcessingException e) {
      throw new Rejection(
          "The JSON cannot be read%s: %s."
              .formatted(
                  e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr(),
                  Text.harmless(e.getOriginalMessage())));
    } catch (CharacterCodingException e) {
      throw new Rejection("The JSON has an escape that is half a character. Export it again.");
    }
    if (!"Solidity".equals(language) || files.isEmpty() || !settings.isObject()) {
      throw new Rejection(NOT_STANDARD);
    }
  }

  private void readSolidity(Path sent, Target target) throws IOException {
    try (Reader text = open(sent)) {
      text.transferTo(escaped);
    }
    language = "Solidity";
    String name = requireNonNullElse(target.contract(), "Contract") + ".sol";
    endFile(requireNonNullElse(target.file(), name), 0);
    settings
        .withObjectProperty("optimizer")
        .put("enabled", target.optimizerRuns() != null)
        .put("runs", requireNonNullElse(target.optimizerRuns(), 200L));
    if (target.evmVersion() != null) {
      ((ObjectNode) settings).put("evmVersion", target.evmVersion());
    }
  }

  private void readJson(LargeJson json) throws IOException {
    json.forEachField(
        field -> {
          switch (field) {
            // A build-info file of Hardhat or Foundry holds the input.
            case "input" -> readJson(json);
            case "language" -> language = json.tree(MAX_NAME, NOT_STANDARD).asText();
            case "settings" -> settings = json.tree(MAX_SETTINGS, "The settings may have 1 MiB.");
            case "sources" -> json.forEachField(name -> readFile(json, name));
            default -> {}
          }
        });
  }

  private void readFile(LargeJson json, String name) throws IOException {
    json.forEachField(
        field -> {
          if (field.equals("content") && json.parser().hasToken(JsonToken.VALUE_STRING)) {
            long start = written.getCount();
            json.parser().getText(escaped);
            endFile(name, start);
          }
        });
    if (!files.containsKey(name)) {
      throw new Rejection(
          "The source %s has no \"content\". Put its text there: \"urls\" are not read."
              .formatted(Text.harmless(Text.shortened(name))));
    }
  }

  private void endFile(String name, long start) throws IOException {
    escaped.flush();
    if (name.length() > MAX_NAME || files.size() == MAX_FILES) {
      throw new Rejection(
          "It may have 20,000 files, with paths of 1,000 characters. Send only those that the contract imports.");
    }
    // Of two files with one name, the compiler and a reader could each take another.
    if (!UTF_8.newEncoder().canEncode(name)
        || files.put(name, new Extent(start, written.getCount() - start)) != null) {
      throw new Rejection(
          "The source %s is there twice, or its name is no valid text."
              .formatted(Text.harmless(Text.shortened(name))));
    }
  }

  private static Reader open(Path sent) throws IOException {
    return new BufferedReader(new InputStreamReader(Files.newInputStream(sent), UTF_8));
  }

  /** Stops before the first other character, marks the place, and returns that character. */
  private static int skipBlanks(Reader text) throws IOException {
    int next;
    do {
      text.mark(2);
      next = text.read();
    } while (next == BYTE_ORDER_MARK || Character.isWhitespace(next));
    text.reset();
    return next;
  }

  /** Etherscan hands out standard JSON in a second pair of braces. */
  private static void skipOuterBrace(Reader text) throws IOException {
    text.read();
    boolean isDoubled = text.read() == '{';
    text.reset();
    if (isDoubled) {
      text.read();
    }
  }

  private static Writer escaping(Writer to) {
    return new FilterWriter(to) {
      @Override
      public void write(char[] text, int offset, int length) throws IOException {
        out.write(
            JsonStringEncoder.getInstance().quoteAsString(CharBuffer.wrap(text, offset, length)));
      }

      @Override
      public void write(String text, int offset, int length) throws IOException {
        write(text.toCharArray(), offset, length);
      }
    };
  }

  @Override
  public void close() throws IOException {
    try (texts) {
      written.close();
    }
  }
}
