package io.chaintally.contracts;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One contract as the compiler made it.
 *
 * @param settings as the compiler's metadata states them, whatever the input said
 * @param files the sources that it is made of
 */
record Compiled(
    String file,
    String name,
    JsonNode abi,
    Bytecode creation,
    Bytecode runtime,
    String compiler,
    JsonNode settings,
    @Nullable String license,
    List<String> files) {

  /**
   * Whether the code ends in a hash of the sources. The bytes cannot tell, since a source can end
   * its code with a constant that looks like one.
   */
  boolean isHashed() {
    JsonNode metadata = settings.path("metadata");
    return metadata.path("appendCBOR").asBoolean(true)
        && !metadata.path("bytecodeHash").asText().equals("none");
  }

  boolean isLinked() {
    return !settings.path("libraries").isEmpty();
  }
}
