package io.chaintally.ingest.cosmos;

import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the user chose. What is left out of the denom and the contracts stays as it is stored.
 *
 * @param openingLimit how many balances the opening may hold in memory
 */
public record CosmosSettings(
    @Nullable Path genesis,
    @Nullable String nativeDenom,
    Set<String> cw20,
    Set<String> wasmContracts,
    int openingLimit) {
  public static final int DEFAULT_OPENING_LIMIT = 1_000_000;

  public static CosmosSettings of(Set<String> cw20, Set<String> wasmContracts) {
    return new CosmosSettings(null, null, cw20, wasmContracts, DEFAULT_OPENING_LIMIT);
  }

  public CosmosSettings withGenesis(Path file) {
    return new CosmosSettings(file, nativeDenom, cw20, wasmContracts, openingLimit);
  }
}
