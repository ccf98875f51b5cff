package io.chaintally.chains;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedSet;
import io.chaintally.schemas.Failure;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a network keeps. It is fixed by its first block.
 *
 * @param isFull false if it keeps transfers and balances, and only the blocks that those need
 * @param tokens contracts, or contract:id for ERC-1155. Empty for all
 * @param internalTransfers whether the coin's transfers are listed, with those that contracts make
 */
public record Scope(boolean isFull, Set<String> tokens, boolean internalTransfers) {
  public static final Scope FULL = new Scope(true, Set.of(), false);
  public static final Scope FULL_WITH_INTERNAL = new Scope(true, Set.of(), true);
  public static final Scope ALL_TOKENS = new Scope(false, Set.of(), false);

  // The SQL views look for the first key too.
  private static final String SCOPE = "scope";
  private static final String TOKENS = "tokens";
  private static final String INTERNAL = "internalTransfers";

  public Scope {
    tokens = ImmutableSortedSet.copyOf(tokens);
  }

  /** Takes token ids in canonical form. Only an ERC-1155 id narrows a contract down. */
  public static Scope ofTokens(Collection<String> ids) {
    Set<String> tokens = new HashSet<>();
    ids.forEach(id -> tokens.add(itemOf(id) == null ? contractOf(id) : id));
    tokens.removeAll(
        tokens.stream()
            .filter(id -> itemOf(id) != null && tokens.contains(contractOf(id)))
            .collect(Collectors.toSet()));
    return new Scope(false, tokens, false);
  }

  public static Scope storedIn(Map<String, String> settings) {
    return settings.containsKey(SCOPE)
        ? ofTokens(
            Splitter.on(',').omitEmptyStrings().splitToList(settings.getOrDefault(TOKENS, "")))
        : settings.containsKey(INTERNAL) ? FULL_WITH_INTERNAL : FULL;
  }

  public Map<String, String> toSettings() {
    if (internalTransfers) {
      return Map.of(INTERNAL, "true");
    }
    return isFull ? Map.of() : Map.of(SCOPE, name(), TOKENS, String.join(",", tokens));
  }

  public String name() {
    return isFull ? "full" : "tokens";
  }

  /** Empty for all. */
  public List<String> contracts() {
    return tokens.stream().map(Scope::contractOf).distinct().toList();
  }

  /** The ERC-1155 ids that are kept of a contract in the scope. Null for all. */
  public @Nullable List<String> itemsOf(String contract) {
    return tokens.isEmpty() || tokens.contains(contract)
        ? null
        : tokens.stream()
            .filter(id -> contractOf(id).equals(contract))
            .map(id -> requireNonNull(itemOf(id)))
            .toList();
  }

  public boolean keeps(String token) {
    List<String> items = itemsOf(contractOf(token));
    String item = itemOf(token);
    return items == null || (item == null ? !items.isEmpty() : items.contains(item));
  }

  /** Refuses to go on with a network that was indexed in another scope. */
  public void requireSameAs(Scope stored) {
    if (!equals(stored)) {
      throw new Failure(
          "This network was indexed with %s, not %s".formatted(stored, this),
          "Leave out %s to resume, or index into a new --data folder"
              .formatted(internalTransfers ? "--internal-transfers" : "--scope and --token"));
    }
  }

  /** As the options that choose it. */
  @Override
  public String toString() {
    return "--scope "
        + name()
        + (tokens.isEmpty() ? "" : " --token " + String.join(",", tokens))
        + (internalTransfers ? " --internal-transfers" : "");
  }

  private static String contractOf(String token) {
    int colon = token.indexOf(':');
    return colon < 0 ? token : token.substring(0, colon);
  }

  private static @Nullable String itemOf(String token) {
    int colon = token.indexOf(':');
    return colon < 0 || token.startsWith("erc", colon + 1) ? null : token.substring(colon + 1);
  }
}
