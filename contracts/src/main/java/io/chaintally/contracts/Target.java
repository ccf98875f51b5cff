package io.chaintally.contracts;

import com.google.common.base.Strings;
import org.jspecify.annotations.Nullable;

/**
 * Which contract of a source is meant, and how it was compiled. Standard JSON brings its own
 * optimizer and EVM version.
 *
 * @param compiler such as 0.8.30 or 0.8.30+commit.73712a01
 * @param contract null to try each
 * @param optimizerRuns null if the optimizer was off
 */
public record Target(
    String compiler,
    @Nullable String file,
    @Nullable String contract,
    @Nullable Long optimizerRuns,
    @Nullable String evmVersion) {
  static final String VERSION =
      "\\d{1,3}\\.\\d{1,3}\\.\\d{1,3}(?:-[a-z0-9.]{1,40})?(?:\\+commit\\.[0-9a-f]{6,8})?";

  /**
   * Takes the values as people write them.
   *
   * @param contract a name, or a file and a name with a colon between them
   */
  public static Target of(
      @Nullable String compiler,
      @Nullable String contract,
      @Nullable Long optimizerRuns,
      @Nullable String evmVersion) {
    String version = Strings.nullToEmpty(compiler).strip().replace(' ', '+').replaceFirst("^v", "");
    if (!version.matches(VERSION)) {
      throw new Rejection(
          "Name the compiler's version, such as 0.8.30 or v0.8.30+commit.73712a01.");
    }
    String whole = Strings.nullToEmpty(contract).strip();
    int colon = whole.lastIndexOf(':');
    String name = whole.substring(colon + 1);
    if (!whole.isEmpty() && (whole.length() > 1000 || !name.matches("[A-Za-z_$][\\w$]*"))) {
      throw new Rejection("Name the contract as Token or as src/Token.sol:Token.");
    }
    return new Target(
        version,
        colon > 0 ? whole.substring(0, colon) : null,
        Strings.emptyToNull(name),
        optimizerRuns,
        evmVersion == null || evmVersion.equalsIgnoreCase("default") ? null : evmVersion);
  }

  Target narrowedTo(Compiled one) {
    return new Target(compiler, one.file(), one.name(), optimizerRuns, evmVersion);
  }
}
