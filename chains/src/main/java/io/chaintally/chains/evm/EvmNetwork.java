package io.chaintally.chains.evm;

import com.google.common.collect.ImmutableMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is particular to a well-known network and cannot be asked of its node. */
public record EvmNetwork(
    @Nullable String coinName,
    @Nullable String coinSymbol,
    Set<String> wrappedCoins,
    boolean withdrawalsPayCoin) {
  private static final String OP_STACK_WETH = "0x4200000000000000000000000000000000000006";
  private static final EvmNetwork UNKNOWN = new EvmNetwork(null, null, Set.of(), true);
  // Gnosis pays its withdrawals in a token, through a contract.
  private static final EvmNetwork GNOSIS = new EvmNetwork("xDAI", "XDAI", Set.of(), false);
  private static final ImmutableMap<Long, EvmNetwork> KNOWN =
      ImmutableMap.<Long, EvmNetwork>builder()
          .put(1L, ether("0xc02aaa39b223fe8d0a0e5c4f27ead9083c756cc2"))
          .put(10L, ether(OP_STACK_WETH))
          .put(56L, coin("BNB", "BNB"))
          .put(100L, GNOSIS)
          .put(137L, coin("Polygon", "POL"))
          .put(1337L, ether())
          .put(8453L, ether(OP_STACK_WETH))
          .put(10200L, GNOSIS)
          .put(31337L, ether())
          .put(42161L, ether())
          .put(43114L, coin("Avalanche", "AVAX"))
          .put(11155111L, ether())
          .buildOrThrow();

  public static EvmNetwork of(long chainId) {
    return KNOWN.getOrDefault(chainId, UNKNOWN);
  }

  private static EvmNetwork ether(String... wrappedCoins) {
    return new EvmNetwork("Ether", "ETH", Set.of(wrappedCoins), true);
  }

  private static EvmNetwork coin(String name, String symbol) {
    return new EvmNetwork(name, symbol, Set.of(), true);
  }
}
