package io.chaintally.contracts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.chaintally.contracts.StandardJson.Variant;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class StandardJsonTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String INPUT =
      """
      {"sources": {"a.sol": {"keccak256": "0x", "content": "contract A {}"}}, "language": "Solidity",
       "settings": {"viaIR": true, "modelChecker": {"engine": "all"}, "libraries": {"a.sol": {}}}}""";

  /** Long enough to span the parser's buffers, with pairs of surrogates on their borders. */
  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.of("a", "\"", "\\", "\r\n", "\0", "ü", "😀")
        .list()
        .ofMaxSize(9000)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "10", tries = 60)
  void everyTextComesOutAsItWentIn(@ForAll("texts") String one, @ForAll("texts") String other)
      throws IOException {
    ObjectNode input = JSON.createObjectNode().put("language", "Solidity");
    input.withObject("/sources/one").put("content", one);
    input.withObject("/sources/\"other\"").put("content", other);

    assertThat(written(input.toString(), Variant.AS_GIVEN).get("sources"))
        .isEqualTo(input.get("sources"));
    assertThat(written(" //" + one, Variant.RETOUCHED).at("/sources/A.sol/content").asText())
        .isEqualTo(" //" + one + "\n");
  }

  @Test
  void theToolsWrappingsReadAlike() throws IOException {
    JsonNode plain = written(INPUT, Variant.UNLINKED);

    assertThat(plain.get("settings")).hasToString("{\"viaIR\":true,\"outputSelection\":{}}");
    assertThat(written("\ufeff\n {" + INPUT + "}", Variant.UNLINKED)).isEqualTo(plain);
    assertThat(
            written(
                "{\"output\": {\"sources\": {\"b\": {}}}, \"input\": " + INPUT + "}",
                Variant.UNLINKED))
        .isEqualTo(plain);
  }

  @Test
  void whatCouldBeReadTwoWaysOrFillTheHeapIsRejected() {
    Map.of(
            INPUT.replace("{\"a.sol\": {\"k", "{\"a.sol\": {\"content\": \"\"}, \"a.sol\": {\"k"),
            "a.sol is there twice",
            INPUT.replace("contract A", "\\ud83d "),
            "half a character",
            INPUT.replace("true", "[" + "[],".repeat(400_000) + "[]]"),
            "settings may have 1 MiB",
            INPUT.replace("Solidity", "Yul"),
            "not standard JSON for Solidity",
            INPUT.substring(0, INPUT.length() - 1),
            "cannot be read at line 2",
            " \n",
            "is empty")
        .forEach(
            (sent, reason) ->
                assertThatThrownBy(() -> written(sent, Variant.AS_GIVEN))
                    .isInstanceOf(Rejection.class)
                    .hasMessageContaining(reason));
  }

  private static JsonNode written(String sent, Variant variant) throws IOException {
    try (Spool in = new Spool();
        Spool out = new Spool()) {
      Files.writeString(in.file(), sent);
      try (StandardJson input =
          StandardJson.read(in.file(), Target.of("0.8.30", "A", null, null))) {
        input.write(variant, input.files(), Map.of(), out.file());
      }
      return JSON.readTree(out.file().toFile());
    }
  }
}
