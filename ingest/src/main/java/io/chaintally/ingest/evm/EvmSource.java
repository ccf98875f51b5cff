package io.chaintally.ingest.evm;

import static java.util.Objects.requireNonNull;

import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.ingest.ChainSource;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.SourceBlock;
import io.chaintally.ingest.rpc.Heads;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.ProviderHealth;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.ingest.rpc.Tip;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Blocks from an EVM node: whole, or in the token scopes just their token logs. */
public final class EvmSource implements ChainSource {
  /** Blocks this close to the head go before the backfill and the audits. */
  private static final int NEAR_HEAD = 8;

  private final RpcClient rpc;
  private final EvmNode node;
  private final EvmSettings settings;
  private final @Nullable Genesis genesis;
  private final Heads heads;
  private final Suspects suspects;
  private final @Nullable TokenBlocks tokenBlocks;
  private volatile long chainId;
  private volatile Creations.@Nullable Start start;
  private volatile long headHeight;
  private volatile @Nullable Enrichment enrichment;

  /** For use without an auditor. */
  public EvmSource(RpcClient rpc, EvmSettings settings) {
    this(rpc, settings, new Suspects());
  }

  /** Fails at once on a bad genesis file, and throws {@link NodeException} if no node answers. */
  public EvmSource(RpcClient rpc, EvmSettings settings, Suspects suspects) {
    this.rpc = rpc;
    this.suspects = suspects;
    this.settings = settings;
    genesis = settings.genesis() == null ? null : Genesis.read(settings.genesis());
    node = new EvmNode(rpc);
    tokenBlocks =
        settings.scope().isFull()
            ? null
            : new TokenBlocks(rpc, LogFilter.ofTransfers(settings.scope().contracts()));
    chainId = node.connect();
    AtomicLong finalized = new AtomicLong(TipReader.NONE);
    heads = rpc.heads(one -> new TipReader(new EvmNode(one), settings.reorgDepth(), finalized));
  }

  @Override
  public String family() {
    return EvmFormat.NAME;
  }

  /** Until this or {@link #open} is called, the chain is that of the first node that answered. */
  @Override
  public void adopt(Map<String, String> stored) {
    chainId = EvmIdentity.chainIdIn(EvmIdentity.adopt(rpc, stored));
  }

  @Override
  public long startHeight(@Nullable Long asked) {
    if (asked != null) {
      return asked;
    }
    // It is known already if a repair has dropped every block.
    Creations.Start known = start;
    if (known == null) {
      List<String> contracts = settings.scope().contracts();
      known =
          contracts.isEmpty() || genesis != null
              ? new Creations.Start(0, Set.of())
              : new Creations(rpc).earliest(contracts, head().height());
      start = known;
    }
    return known.height();
  }

  @Override
  public Map<String, String> open(Map<String, String> stored, long startHeight) {
    Map<String, String> chain = EvmIdentity.adopt(rpc, stored);
    chainId = EvmIdentity.chainIdIn(chain);
    if (rpc.providers().size() > 1) {
      // So that what follows is not asked of one that lags.
      head();
    }
    Creations.Start known = start;
    EvmIdentity identity =
        EvmIdentity.establish(
            node,
            chain,
            startHeight,
            genesis,
            settings,
            known == null ? Set.of() : known.newContracts(),
            stored);
    start = new Creations.Start(startHeight, identity.newContracts());
    enrichment = new Enrichment(node, identity, chainId, startHeight, genesis, suspects);
    return identity.settings();
  }

  @Override
  public Head head() {
    Tip tip = heads.best();
    headHeight = tip.height();
    return new Head(tip.height(), requireNonNull(tip.hash()), tip.finalHeight());
  }

  @Override
  public @Nullable Header header(long height) {
    EvmNode.Header header =
        new EvmNode(rpc.at(Priority.HEAD)).headers(EvmNode.quantity(height)).get(0).result();
    return header == null ? null : new Header(header.hash(), header.time());
  }

  @Override
  public List<SourceBlock> fetch(long from, int count) {
    RpcClient view = isNearHead(from) ? rpc.at(Priority.HEAD) : rpc;
    if (tokenBlocks != null) {
      return enriched(tokenBlocks.each(view, from, count));
    }
    return new WholeBlocks(view).fetch(from, count, this::enriched);
  }

  @Override
  public int rangeLength() {
    return tokenBlocks == null ? 0 : tokenBlocks.rangeLength();
  }

  @Override
  public List<SourceBlock> fetchFinal(long from, int count) {
    // Where blocks are final at once, the newest still get the checks of the head.
    return tokenBlocks == null || isNearHead(from)
        ? fetch(from, count)
        : enriched(tokenBlocks.withLogs(from, count));
  }

  /** For the token scopes, once the source is open. */
  public SecondFetch secondFetch() {
    return new SecondFetch(
        rpc,
        requireNonNull(enrichment),
        requireNonNull(tokenBlocks),
        requireNonNull(start).height());
  }

  @Override
  public void forgetAbove(long height) {
    requireNonNull(enrichment).forgetAbove(height);
  }

  @Override
  public Duration pollInterval() {
    return Provider.pollInterval(rpc.providers());
  }

  @Override
  public List<ProviderHealth> providers() {
    return rpc.health();
  }

  @Override
  public void close() {
    rpc.close();
  }

  private boolean isNearHead(long height) {
    return height + NEAR_HEAD > headHeight;
  }

  private List<SourceBlock> enriched(List<NodeBlock> blocks) {
    requireNonNull(enrichment).addTo(blocks);
    return blocks.stream().map(NodeBlock::toSourceBlock).toList();
  }
}
