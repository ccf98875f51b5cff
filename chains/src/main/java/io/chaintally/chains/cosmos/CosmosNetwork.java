package io.chaintally.chains.cosmos;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * What a Cosmos network's first block fixes.
 *
 * @param prefix of its accounts' addresses; empty if nothing showed it
 * @param coin the denom that native stands for; empty if the chain names none
 * @param logged the contracts whose wasm events are kept, besides the CW20 ones
 */
public record CosmosNetwork(
    String chainId,
    String prefix,
    String coin,
    Opening opening,
    Set<String> cw20,
    Set<String> logged) {
  public static final String CHAIN_ID = "cosmosChainId";

  /** Where the balances at the start come from. */
  public enum Opening {
    GENESIS,
    /** The node lists each denom's holders. */
    LISTED,
    /** A holder is read when it first moves, so every denom stays partial. */
    TOUCHED
  }

  public CosmosNetwork {
    cw20 = ImmutableSortedSet.copyOf(cw20);
    logged = ImmutableSortedSet.copyOf(logged);
  }

  /** Empty settings give a network of which nothing is known yet. */
  public static CosmosNetwork storedIn(Map<String, String> settings) {
    return new CosmosNetwork(
        settings.getOrDefault(CHAIN_ID, ""),
        settings.getOrDefault("prefix", ""),
        settings.getOrDefault("nativeDenom", ""),
        Opening.valueOf(settings.getOrDefault("opening", "touched").toUpperCase(Locale.ROOT)),
        split(settings.getOrDefault("cw20", "")),
        split(settings.getOrDefault("wasmContracts", "")));
  }

  public Map<String, String> toSettings() {
    return Map.of(
        CHAIN_ID,
        chainId,
        "prefix",
        prefix,
        "nativeDenom",
        coin,
        "opening",
        opening.name().toLowerCase(Locale.ROOT),
        "cw20",
        String.join(",", cw20),
        "wasmContracts",
        String.join(",", logged));
  }

  public boolean keepsLogsOf(String contract) {
    return logged.contains(contract) || cw20.contains(contract);
  }

  private static Set<String> split(String list) {
    return ImmutableSet.copyOf(Splitter.on(',').omitEmptyStrings().split(list));
  }
}
