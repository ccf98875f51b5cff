package io.chaintally.chains;

import org.jspecify.annotations.Nullable;

/** How one chain family spells addresses and token ids. */
public interface ChainFormat {
  /** The id of every chain's own coin. */
  String NATIVE = "native";

  /** The family's name, as in {@code --chain}. */
  String name();

  /**
   * The canonical form of any valid spelling.
   *
   * @throws IllegalArgumentException with a message that says what is expected
   */
  String address(String text);

  /** The same for a token id. */
  String token(String text);

  /** Why the address's balance of the token is not indexed, or null if it is. */
  default @Nullable String whyUntracked(String token, String address) {
    return null;
  }
}
