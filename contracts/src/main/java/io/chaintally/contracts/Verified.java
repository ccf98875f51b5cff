package io.chaintally.contracts;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A source that compiles to a contract's code. Its names are anyone's text.
 *
 * @param files the sources that the contract is made of
 * @param libraries the addresses that the deployed code holds, where the settings name none
 * @param immutables their values, by the id of their declaration
 * @param constructorArguments null unless the indexed transaction that created it shows them
 */
public record Verified(
    String id,
    Match match,
    String name,
    String file,
    String compiler,
    @Nullable String license,
    JsonNode settings,
    JsonNode abi,
    List<String> files,
    Map<String, String> libraries,
    Map<String, String> immutables,
    @Nullable String constructorArguments,
    String verifiedAt) {

  /** How much is proven. */
  public enum Match {
    /** The code holds the hash of this very text. */
    FULL,
    /** The instructions agree. Comments and names can be other than the author's. */
    PARTIAL;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
