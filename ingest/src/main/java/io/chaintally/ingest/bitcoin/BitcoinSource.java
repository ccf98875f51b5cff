package io.chaintally.ingest.bitcoin;

import static java.util.Objects.requireNonNull;

import io.chaintally.chains.bitcoin.BitcoinFormat;
import io.chaintally.chains.bitcoin.Coin;
import io.chaintally.chains.bitcoin.Owners;
import io.chaintally.ingest.ChainSource;
import io.chaintally.ingest.SourceBlock;
import io.chaintally.ingest.rpc.Heads;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.ProviderHealth;
import io.chaintally.ingest.rpc.Tip;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows a chain of the Bitcoin family on Core-style nodes and Esplora servers. */
public final class BitcoinSource implements ChainSource {
  private static final Logger LOG = LoggerFactory.getLogger(BitcoinSource.class);
  private static final Duration HOSTED_POLL = Duration.ofSeconds(5);

  private final BitcoinSettings settings;
  private final Consumer<Coin> onKnown;
  private final Nodes nodes;
  private final Heads heads;
  private final AtomicBoolean warned = new AtomicBoolean();
  private volatile @Nullable Frames frames;
  private volatile @Nullable SpentOutputs spent;
  private volatile long newest;

  /**
   * Fails if no node answers.
   *
   * @param onKnown is told the coin before any block is fetched
   */
  public BitcoinSource(BitcoinSettings settings, Consumer<Coin> onKnown) {
    this.settings = settings;
    this.onKnown = onKnown;
    nodes = Nodes.connect(settings.providers(), settings.callsPerSecond());
    heads = nodes.client().heads(one -> new TipReader(new Nodes(one), settings.reorgDepth()));
  }

  @Override
  public String family() {
    return BitcoinFormat.NAME;
  }

  @Override
  public void adopt(Map<String, String> stored) {
    Recognition.adopt(nodes, stored);
  }

  @Override
  public Map<String, String> open(Map<String, String> stored, long startHeight) {
    Map<String, String> identity = Recognition.adopt(nodes, stored);
    Map<String, String> fixed =
        stored.isEmpty() ? Recognition.establish(nodes, identity, settings) : stored;
    Recognition.requireSameCoin(fixed, settings);
    // So that a node on the other side of a split is left out once it gets there.
    Recognition.adopt(nodes, fixed);
    if (stored.isEmpty() && startHeight <= head().height()) {
      // A chain with another format, or a pruned node, is refused before anything is stored.
      nodes.blocks(startHeight, 1);
    }
    Coin coin = requireNonNull(Coin.storedIn(fixed));
    frames = new Frames(new Owners(coin));
    // From the first spendable output on, the topology has them all, and raw blocks cost far less.
    spent = startHeight <= 1 ? null : new SpentOutputs(nodes.client());
    onKnown.accept(coin);
    return fixed;
  }

  @Override
  public Head head() {
    Tip tip = heads.best();
    newest = tip.height();
    return new Head(tip.height(), tip.hash(), tip.finalHeight(), false);
  }

  @Override
  public @Nullable Header header(long height) {
    Nodes urgent = nodes.at(Priority.HEAD);
    String hash = urgent.hashAt(height);
    return hash == null ? null : new Header(hash, urgent.header(hash).time());
  }

  @Override
  public List<SourceBlock> fetch(long from, int count) {
    Priority priority = from + count > newest ? Priority.HEAD : Priority.BACKGROUND;
    List<SourceBlock> blocks = new ArrayList<>();
    for (RawBlock block : nodes.at(priority).blocks(from, count)) {
      long height = from + blocks.size();
      blocks.add(requireNonNull(frames).of(height, block, spentBy(block, height)));
    }
    return blocks;
  }

  /** Nothing is learned from blocks. */
  @Override
  public void forgetAbove(long height) {}

  @Override
  public Duration pollInterval() {
    return settings.providers().stream().allMatch(Provider::isLocal)
        ? Provider.pollInterval(settings.providers())
        : HOSTED_POLL;
  }

  @Override
  public List<ProviderHealth> providers() {
    return nodes.client().health();
  }

  @Override
  public void close() {
    nodes.client().close();
  }

  private Map<SpentOutputs.Place, SpentOutputs.Output> spentBy(RawBlock block, long height) {
    SpentOutputs asked = spent;
    if (asked == null) {
      return Map.of();
    }
    SpentOutputs.Found found = asked.of(block, height);
    if (!found.isWhole() && !warned.getAndSet(true)) {
      LOG.warn(
          "No node gives the outputs that block {} spends. {}",
          height,
          BitcoinProbe.WITHOUT_SPENT_OUTPUTS);
    }
    return found.outputs();
  }
}
