package io.chaintally.contracts;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.contracts.Bytecode.Place;
import io.chaintally.files.Text;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What came of a compile. Of a large project, only the few contracts that could match are held. */
final class CompilerOutput {
  /** The part of an outputSelection that this reads. */
  static final List<String> WANTED =
      Stream.concat(
              Stream.of("abi", "metadata", "evm.deployedBytecode.immutableReferences"),
              Stream.of("evm.bytecode", "evm.deployedBytecode")
                  .flatMap(code -> Stream.of(code + ".object", code + ".linkReferences")))
          .toList();

  private static final int MAX_HELD = 8 << 20;
  private static final String TOO_LARGE =
      "The compiler's answer is larger than 8 MiB. Name one contract.";

  private final int codeBytes;
  private final List<String> errors = new ArrayList<>();
  private final List<String> sizes = new ArrayList<>();
  private final List<Compiled> candidates = new ArrayList<>();
  private long room = MAX_HELD;

  /**
   * Rejects an output with errors.
   *
   * @param codeBytes the size of the deployed code
   */
  CompilerOutput(Path output, int codeBytes) throws IOException {
    this.codeBytes = codeBytes;
    try (Reader text = Files.newBufferedReader(output)) {
      LargeJson json = new LargeJson(text, MAX_HELD);
      json.forEachField(
          field -> {
            if (field.equals("errors")) {
              readErrors(json);
            } else if (field.equals("contracts")) {
              json.forEachField(file -> json.forEachField(name -> readContract(json, file, name)));
            }
          });
    } catch (StreamConstraintsException e) {
      throw new Rejection(TOO_LARGE);
    }
    if (errors.stream().anyMatch(error -> error.endsWith("std::bad_alloc"))) {
      throw new Rejection("The compiler needs more than this server's limit of memory.");
    }
    if (!errors.isEmpty()) {
      throw new Rejection(
          errors.stream()
              .flatMap(String::lines)
              .map(Text::harmless)
              .collect(Collectors.joining("\n", "It does not compile. ", "")));
    }
  }

  /** Of the first few contracts' code, in words for a message. */
  List<String> sizes() {
    return sizes;
  }

  /** The contracts whose code has the deployed size. */
  List<Compiled> candidates() {
    return candidates;
  }

  private void readErrors(LargeJson json) throws IOException {
    while (json.parser().nextToken() == JsonToken.START_OBJECT) {
      JsonNode error = json.tree(room, TOO_LARGE);
      if (error.path("severity").asText().equals("error") && errors.size() < 3) {
        String said = error.path("formattedMessage").asText(error.path("message").asText()).strip();
        errors.add(said.substring(0, Math.min(said.length(), 1000)));
      }
    }
  }

  private void readContract(LargeJson json, String file, String name) throws IOException {
    long start = json.offset();
    JsonNode contract = json.tree(room, TOO_LARGE);
    // An interface or an abstract contract has no code.
    int size = contract.at("/evm/deployedBytecode/object").asText().length() / 2;
    if (size > 0 && sizes.size() < 5) {
      sizes.add("%s has %d".formatted(Text.shortened(name), size));
    }
    if (size > 0 && size == codeBytes) {
      room -= json.offset() - start;
      candidates.add(compiled(file, name, contract));
    }
  }

  private static Compiled compiled(String file, String name, JsonNode contract) throws IOException {
    JsonNode metadata = LargeJson.JSON.readTree(contract.path("metadata").asText());
    return new Compiled(
        file,
        name,
        contract.path("abi"),
        bytecode(contract.at("/evm/bytecode")),
        bytecode(contract.at("/evm/deployedBytecode")),
        metadata.at("/compiler/version").asText(),
        metadata.path("settings"),
        metadata.path("sources").path(file).path("license").textValue(),
        metadata.path("sources").propertyStream().map(Map.Entry::getKey).toList());
  }

  private static Bytecode bytecode(JsonNode code) {
    Map<String, List<Place>> libraries = new HashMap<>();
    code.path("linkReferences")
        .forEachEntry((file, named) -> libraries.putAll(places(file + ":", named)));
    return new Bytecode(
        code.path("object").asText(), libraries, places("", code.path("immutableReferences")));
  }

  private static Map<String, List<Place>> places(String prefix, JsonNode named) {
    Map<String, List<Place>> places = new HashMap<>();
    named.forEachEntry(
        (name, list) ->
            places.put(
                prefix + name,
                list.valueStream()
                    .map(at -> new Place(at.path("start").asInt(), at.path("length").asInt()))
                    .toList()));
    return places;
  }
}
