package io.chaintally.ingest.cosmos;

import static java.util.Objects.requireNonNull;

import io.chaintally.chains.cosmos.CosmosFormat;
import io.chaintally.chains.cosmos.CosmosNetwork;
import io.chaintally.ingest.ChainSource;
import io.chaintally.ingest.SourceBlock;
import io.chaintally.ingest.rpc.Heads;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.ProviderHealth;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.ingest.rpc.RpcError;
import io.chaintally.ingest.rpc.Tip;
import io.chaintally.schemas.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Blocks and their results from CometBFT nodes. All are final. */
public final class CosmosSource implements ChainSource {
  /** Blocks this close to the head go before the backfill and the audits. */
  private static final int NEAR_HEAD = 8;

  private record Opened(CosmosNetwork network, long start, Enrichment enrichment) {}

  private final RpcClient rpc;
  private final CosmosSettings settings;
  private final Consumer<CosmosNetwork> onOpen;
  private final Setup setup;
  private final Heads heads;

  /** Each provider's oldest block. */
  private final Map<RpcClient, Long> oldest = new ConcurrentHashMap<>();

  private volatile long headHeight;
  private volatile @Nullable Opened opened;

  /**
   * Throws {@link NodeException} if no node answers.
   *
   * @param onOpen hears what the network is like, before any block is fetched
   */
  public CosmosSource(RpcClient rpc, CosmosSettings settings, Consumer<CosmosNetwork> onOpen) {
    this.rpc = rpc;
    this.settings = settings;
    this.onOpen = onOpen;
    setup = new Setup(rpc, settings);
    new CometNode(rpc).connect();
    heads = rpc.heads(one -> () -> tipOf(one));
  }

  @Override
  public String family() {
    return CosmosFormat.NAME;
  }

  @Override
  public void adopt(Map<String, String> stored) {
    chainId(stored);
  }

  @Override
  public long firstHeight() {
    return 1;
  }

  @Override
  public long oldestHeight() {
    head();
    return Collections.min(oldest.values());
  }

  /** Without a choice, the chain's first block. A pruned node's oldest would soon be gone. */
  @Override
  public long startHeight(@Nullable Long asked) {
    if (asked != null) {
      return asked;
    }
    if (settings.genesis() != null) {
      return setup.genesis().firstHeight;
    }
    long first = oldestHeight();
    if (!new CometNode(rpc).blocks(first, 1, null).get(0).parentHash.isEmpty()) {
      throw new Failure(
          "The node keeps only the blocks from %d on, and not the chain's first".formatted(first),
          "Pass a block whose state it still has, such as --from %d, or use an archive node"
              .formatted(headHeight));
    }
    return first;
  }

  @Override
  public Map<String, String> open(Map<String, String> stored, long startHeight) {
    String chainId = chainId(stored);
    // So that what follows is not asked of a node that lags.
    long head = head().height();
    if (stored.isEmpty() && startHeight > head) {
      throw new Failure(
          "Block %d lies past the node's newest, %d".formatted(startHeight, head),
          "Pass an earlier --from, or wait for the node");
    }
    CosmosNetwork network =
        stored.isEmpty() ? setup.establish(chainId, startHeight) : CosmosNetwork.storedIn(stored);
    setup.requireSameAs(network);
    opened =
        new Opened(
            network,
            startHeight,
            new Enrichment(rpc, network, startHeight, settings.openingLimit(), setup::genesis));
    onOpen.accept(network);
    return network.toSettings();
  }

  @Override
  public Head head() {
    Tip tip = heads.best();
    headHeight = tip.height();
    return new Head(tip.height(), tip.hash(), tip.height(), false);
  }

  @Override
  public @Nullable Header header(long height) {
    NodeBlock block = new CometNode(rpc.at(Priority.HEAD)).find(height);
    return block == null ? null : new Header(block.hash, block.time);
  }

  @Override
  public List<SourceBlock> fetch(long from, int count) {
    Opened open = requireNonNull(opened);
    // The opening can take long, and is not to be done again because a later block fails.
    int length = from == open.start() ? 1 : count;
    CometNode node = new CometNode(from + NEAR_HEAD > headHeight ? rpc.at(Priority.HEAD) : rpc);
    List<NodeBlock> blocks = node.blocks(from, length, open.network().chainId());
    Iterator<BlockResults> results = node.results(blocks).iterator();
    List<Draft> drafts = new ArrayList<>();
    blocks.forEach(block -> drafts.add(new Draft(open.network(), block, results.next())));
    open.enrichment().addTo(drafts);
    return drafts.stream().map(Draft::toSourceBlock).toList();
  }

  @Override
  public void committed(long height) {
    if (height >= requireNonNull(opened).start()) {
      setup.dropGenesis();
    }
  }

  @Override
  public void forgetAbove(long height) {
    requireNonNull(opened).enrichment().forgetAbove(height);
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

  private Tip tipOf(RpcClient one) {
    CometNode.Status status = new CometNode(one).status();
    oldest.put(one, status.oldest());
    return new Tip(status.height(), status.hash(), status.height());
  }

  private String chainId(Map<String, String> stored) {
    String served = requireNonNull(rpc.identities().adopt(stored).get(CosmosNetwork.CHAIN_ID));
    String indexed = stored.getOrDefault(CosmosNetwork.CHAIN_ID, served);
    if (!served.equals(indexed)) {
      throw new Failure(
          "The node serves %s, and this network was indexed from %s"
              .formatted(RpcError.printable(served), indexed),
          "Pass a node of the stored chain, or index into a new --data folder");
    }
    return served;
  }
}
