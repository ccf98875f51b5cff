package io.chaintally.ingest.bitcoin;

import io.chaintally.chains.bitcoin.KnownCoin;
import io.chaintally.ingest.rpc.Provider;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to follow a chain of the Bitcoin family.
 *
 * @param named the user's choice, if there is one
 * @param parameters that the user gave one by one, by the keys of {@link Coin#toSettings}
 * @param reorgDepth how deep a block is final
 */
public record BitcoinSettings(
    List<Provider> providers,
    @Nullable Integer callsPerSecond,
    @Nullable KnownCoin named,
    Map<String, String> parameters,
    int reorgDepth) {
  /** As long as a coinbase takes to mature. */
  public static final int DEFAULT_REORG_DEPTH = 100;

  public static BitcoinSettings of(@Nullable KnownCoin named, Object... urls) {
    List<Provider> providers = Stream.of(urls).map(url -> new Provider(url.toString())).toList();
    return new BitcoinSettings(providers, null, named, Map.of(), DEFAULT_REORG_DEPTH);
  }
}
