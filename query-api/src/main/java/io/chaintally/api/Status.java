package io.chaintally.api;

import static java.util.Objects.requireNonNullElse;

import io.chaintally.chains.Heights;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How far indexing has come, and what holds it up.
 *
 * @param nativeBalances "indexed", or "node" if single balances are asked of the node instead
 * @param problems why it is not ready
 */
public record Status(
    String network,
    String chain,
    Map<String, String> parameters,
    @Nullable String feeCollector,
    String scope,
    @Nullable Set<String> tokens,
    List<Content> has,
    Heights heights,
    @Nullable Long indexedHeight,
    @Nullable Long headHeight,
    @Nullable Long finalHeight,
    @Nullable Long startHeight,
    @Nullable Long addresses,
    @Nullable Long epoch,
    @Nullable String nativeBalances,
    @Nullable String nativeCoverage,
    @Nullable String nativeCoverageReason,
    @Nullable Long targetHeight,
    @Nullable Long publishedHeight,
    @Nullable Long lagSeconds,
    boolean done,
    boolean ready,
    List<String> problems,
    List<Report.Stage> stages,
    List<Report.Provider> providers) {

  static Status of(Network network, Condition condition, @Nullable TokenInfo coin) {
    Commit commit = requireNonNullElse(condition.commit(), Commit.NONE);
    Report report = condition.report();
    Report.Progress progress = condition.progress();
    return new Status(
        network.name(),
        network.format().name(),
        network.format().parameters(),
        network.format().feeCollector(),
        network.scope().name(),
        network.scope().tokens().isEmpty() ? null : network.scope().tokens(),
        Content.of(network),
        network.format().heights(),
        commit.indexedHeight(),
        condition.headHeight(),
        commit.finalHeight(),
        commit.startHeight(),
        condition.commit() == null ? null : commit.addresses(),
        commit.position() == 0 ? null : commit.epoch(),
        coin == null || !network.scope().isFull() ? null : coin.hasBalances() ? "indexed" : "node",
        coin == null ? null : coin.coverage(),
        coin == null ? null : coin.coverageReason(),
        progress == null ? null : progress.targetHeight(),
        progress == null || progress.publishedHeight() < 0 ? null : progress.publishedHeight(),
        progress == null ? null : Math.round(progress.lagSeconds()),
        // The commit can have been read a moment before the report.
        progress != null
            && progress.done()
            && progress.indexedHeight() == requireNonNullElse(commit.indexedHeight(), -1L),
        condition.problems().isEmpty(),
        condition.problems(),
        report == null ? List.of() : report.stages(),
        report == null ? List.of() : report.providers());
  }
}
