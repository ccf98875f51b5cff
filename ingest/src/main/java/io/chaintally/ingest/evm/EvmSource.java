package io.chaintally.ingest.evm;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.ingest.ChainSource;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.SourceBlock;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.Heads;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.ProviderHealth;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.ingest.rpc.Tip;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Blocks with receipts, state diffs and token descriptions, from an EVM node. */
public final class EvmSource implements ChainSource {
  /** Blocks this close to the head go before the backfill and the audits. */
  private static final int NEAR_HEAD = 8;

  private final RpcClient rpc;
  private final EvmNode node;
  private final EvmSettings settings;
  private final @Nullable Genesis genesis;
  private final Heads heads;
  private final Suspects suspects;
  private volatile long chainId;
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
  public Map<String, String> open(Map<String, String> stored, long startHeight) {
    Map<String, String> chain = EvmIdentity.adopt(rpc, stored);
    chainId = EvmIdentity.chainIdIn(chain);
    if (rpc.providers().size() > 1) {
      // So that what follows is not asked of one that lags.
      head();
    }
    EvmIdentity identity =
        EvmIdentity.establish(node, chain, startHeight, genesis, settings.wrappedCoins(), stored);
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
    RpcClient view = from + NEAR_HEAD > headHeight ? rpc.at(Priority.HEAD) : rpc;
    List<Call> calls =
        LongStream.range(from, from + count)
            .mapToObj(height -> Call.of("eth_getBlockByNumber", EvmNode.quantity(height), true))
            .toList();
    List<Answer<NodeBlock>> answers =
        view.send(calls, NodeBlock::read, (index, block) -> requireHeight(block, from + index));
    List<NodeBlock> blocks = new ArrayList<>();
    for (Answer<NodeBlock> answer : answers) {
      NodeBlock block = answer.require("block " + (from + blocks.size()));
      block.body().setChainId(chainId);
      blocks.add(block);
    }
    try {
      new Receipts(view).addTo(blocks);
      requireNonNull(enrichment).addTo(blocks);
    } catch (NodeException e) {
      if (e instanceof IncompleteBlockException incomplete) {
        rpc.blame(answers.get((int) (incomplete.height() - from)), String.valueOf(e.getMessage()));
      }
      // When nothing fits a block, the block may be what is wrong.
      Streams.forEachPair(calls.stream(), answers.stream(), rpc::doubt);
      throw e;
    }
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

  @Override
  public List<ProviderHealth> providers() {
    return rpc.health();
  }

  @Override
  public void close() {
    rpc.close();
  }

  private static void requireHeight(NodeBlock block, long height) {
    if (block.height() != height) {
      throw new NodeException("the node sent block %d for %d".formatted(block.height(), height));
    }
  }
}
