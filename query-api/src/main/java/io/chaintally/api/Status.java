package io.chaintally.api;

import io.chaintally.chains.ChainFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far indexing has come.
 *
 * @param nativeBalances "indexed", or "node" if single balances are asked of the node instead
 */
record Status(
    String network,
    String chain,
    @Nullable Long indexedHeight,
    @Nullable Long headHeight,
    @Nullable Long finalHeight,
    @Nullable Long startHeight,
    long addresses,
    @Nullable Long epoch,
    @Nullable String nativeBalances,
    @Nullable String nativeCoverage,
    @Nullable String nativeCoverageReason) {

  static Envelope get(Reading reading, Parameters request) {
    Commit commit = reading.commit();
    TokenInfo coin = Tokens.find(reading, List.of(ChainFormat.NATIVE)).get(ChainFormat.NATIVE);
    return reading.answer(
        new Status(
            reading.network().name(),
            reading.network().format().name(),
            commit.indexedHeight(),
            commit.headHeight(),
            commit.finalHeight(),
            commit.startHeight(),
            commit.addresses(),
            commit.position() == 0 ? null : commit.epoch(),
            coin == null ? null : coin.hasBalances() ? "indexed" : "node",
            coin == null ? null : coin.coverage(),
            coin == null ? null : coin.coverageReason()));
  }
}
