package io.chaintally.ingest.evm;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Longs;
import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.ingest.ChainSource;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.SourceBlock;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.ProviderHealth;
import io.chaintally.ingest.rpc.RpcClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Blocks with receipts, state diffs and token descriptions, from an EVM node. */
public final class EvmSource implements ChainSource {
  /** A finalized block further behind than this has stalled, and no longer holds finality back. */
  private static final int MAX_FINALITY_LAG = 16_384;

  private static final Duration FINALITY_REFRESH = Duration.ofSeconds(1);

  private final RpcClient rpc;
  private final EvmNode node;
  private final EvmSettings settings;
  private final @Nullable Genesis genesis;
  private final long chainId;
  private final Receipts receipts;
  private final Supplier<OptionalLong> finalized;
  private volatile @Nullable Enrichment enrichment;
  private OptionalLong lastFinalized = OptionalLong.empty();

  /** Fails at once on a bad genesis file or a node that does not answer. */
  public EvmSource(RpcClient rpc, EvmSettings settings) {
    this.rpc = rpc;
    this.settings = settings;
    genesis = settings.genesis() == null ? null : Genesis.read(settings.genesis());
    node = new EvmNode(rpc);
    chainId = node.connect();
    receipts = new Receipts(rpc);
    finalized = Suppliers.memoizeWithExpiration(this::readFinalized, FINALITY_REFRESH);
  }

  @Override
  public String family() {
    return EvmFormat.NAME;
  }

  @Override
  public Map<String, String> open(Map<String, String> stored, long startHeight) {
    EvmIdentity identity =
        EvmIdentity.establish(node, chainId, startHeight, genesis, settings.wrappedCoins(), stored);
    enrichment = new Enrichment(node, identity, chainId, startHeight, genesis);
    return identity.settings();
  }

  @Override
  public Head head() {
    // In this order, so that the head descends from the finalized block.
    OptionalLong finalizedHeight = finalized.get();
    EvmNode.Header latest = node.header("latest");
    long finalHeight =
        finalizedHeight.isPresent()
            ? Math.max(finalizedHeight.getAsLong(), latest.height() - MAX_FINALITY_LAG)
            : latest.height() - settings.reorgDepth();
    return new Head(
        latest.height(), latest.hash(), Longs.constrainToRange(finalHeight, -1, latest.height()));
  }

  @Override
  public @Nullable Header header(long height) {
    EvmNode.Header header = node.headers(EvmNode.quantity(height)).get(0).result();
    return header == null ? null : new Header(header.hash(), header.time());
  }

  @Override
  public List<SourceBlock> fetch(long from, int count) {
    List<Call> calls =
        LongStream.range(from, from + count)
            .mapToObj(height -> Call.of("eth_getBlockByNumber", EvmNode.quantity(height), true))
            .toList();
    List<NodeBlock> blocks = new ArrayList<>();
    for (Answer<NodeBlock> answer : rpc.send(calls, NodeBlock::read)) {
      long height = from + blocks.size();
      NodeBlock block = answer.require("block " + height);
      if (block.height() != height) {
        throw new NodeException("the node sent block %d for %d".formatted(block.height(), height));
      }
      block.body().setChainId(chainId);
      blocks.add(block);
    }
    receipts.addTo(blocks);
    requireNonNull(enrichment).addTo(blocks);
    return blocks.stream().map(NodeBlock::toSourceBlock).toList();
  }

  @Override
  public void forgetAbove(long height) {
    requireNonNull(enrichment).forgetAbove(height);
  }

  @Override
  public Duration pollInterval() {
    return Provider.pollInterval(rpc.providers());
  }

  public List<ProviderHealth> providers() {
    return rpc.health();
  }

  @Override
  public void close() {
    rpc.close();
  }

  private OptionalLong readFinalized() {
    EvmNode.Header header = node.headers("finalized").get(0).result();
    // A node that has named one keeps the tag, even if an answer lacks it.
    if (header != null) {
      lastFinalized = OptionalLong.of(header.height());
    }
    return lastFinalized;
  }
}
