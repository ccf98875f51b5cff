package io.chaintally.chains;

import java.util.List;
import java.util.Map;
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

  /** The same for the hash of a block or a transaction. */
  String hash(String text);

  /** The id under which the chain's own coin is stored. */
  default String coin() {
    return token(NATIVE);
  }

  /** Whether its transactions' logs are indexed. */
  default boolean hasLogs() {
    return false;
  }

  /** Whether that holds for the logs of this contract. */
  default boolean keepsLogsOf(String contract) {
    return hasLogs();
  }

  /** A log as a standard event, or null if it is none. Topics and data are hex. */
  default @Nullable Event event(List<String> topics, String data) {
    return null;
  }

  /** The contract that an account with this code delegates to, or null if it does not. */
  default @Nullable String delegate(String code) {
    return null;
  }

  /** Whether only an account with a key can send a transaction of this type. */
  default boolean provesNoContract(@Nullable String transactionType) {
    return false;
  }

  /** Whether its transactions use gas, and call contracts that emit logs. */
  default boolean hasContracts() {
    return false;
  }

  /** Whether its transactions spend outputs and make new ones, which are then its transfers. */
  default boolean hasOutputs() {
    return false;
  }

  /** Whether a part of a balance can be locked, and that part is indexed. */
  default boolean hasLocks() {
    return false;
  }

  /** Whether a transaction that counted can be voided later, with no block taken back. */
  default boolean hasVoiding() {
    return false;
  }

  default Heights heights() {
    return Heights.BLOCKS;
  }

  /** What it was set up with, if the family's chains differ in how they spell addresses. */
  default Map<String, String> parameters() {
    return Map.of();
  }

  /** Where a fee is a transfer, the address that it goes to. */
  default @Nullable String feeCollector() {
    return null;
  }

  /** Why the address's balance of the token is not indexed, or null if it is. */
  default @Nullable String whyUntracked(String token, String address) {
    return null;
  }
}
