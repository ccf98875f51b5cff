package io.chaintally.app;

import com.clickhouse.client.api.Client;
import com.google.common.base.Suppliers;
import io.chaintally.api.Network;
import io.chaintally.app.nft.NftJob;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.algorand.AlgorandFormat;
import io.chaintally.chains.bitcoin.BitcoinFormat;
import io.chaintally.chains.bitcoin.Coin;
import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.chains.hathor.HathorFormat;
import io.chaintally.ingest.Auditor;
import io.chaintally.ingest.ChainSource;
import io.chaintally.ingest.IndexRange;
import io.chaintally.ingest.algorand.AlgorandSettings;
import io.chaintally.ingest.algorand.AlgorandSource;
import io.chaintally.ingest.bitcoin.BitcoinSettings;
import io.chaintally.ingest.bitcoin.BitcoinSource;
import io.chaintally.ingest.evm.EvmNode;
import io.chaintally.ingest.evm.EvmSettings;
import io.chaintally.ingest.evm.EvmSource;
import io.chaintally.ingest.evm.Suspects;
import io.chaintally.ingest.evm.availability.EvNode;
import io.chaintally.ingest.hathor.HathorSettings;
import io.chaintally.ingest.hathor.HathorSource;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.sink.Retention;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A network to run: its family's parts, and what the user asked for.
 *
 * @param feed null in a process that does not ingest
 * @param nfts null unless this process reads NFT metadata
 * @param evNode null unless this process tracks data availability
 */
public record NetworkPlan(
    String name,
    StoredNetwork stored,
    Retention retention,
    @Nullable Feed feed,
    @Nullable NftJob nfts,
    @Nullable EvNode evNode) {
  public NetworkPlan(String name, StoredNetwork stored, Retention retention, @Nullable Feed feed) {
    this(name, stored, retention, feed, null, null);
  }

  /**
   * Where blocks come from.
   *
   * @param connect fails if no node answers
   * @param node for the API to ask
   * @param format null unless it is the node that tells how addresses are spelt
   */
  public record Feed(
      Supplier<ChainSource> connect,
      Function<Client, Auditor> auditor,
      IndexRange range,
      Network.@Nullable Node node,
      @Nullable ChainFormat format) {
    public Feed(
        Supplier<ChainSource> connect,
        Function<Client, Auditor> auditor,
        IndexRange range,
        Network.@Nullable Node node) {
      this(connect, auditor, range, node, null);
    }
  }

  public static NetworkPlan evm(
      String name,
      RpcClient rpc,
      EvmSettings settings,
      IndexRange range,
      int shards,
      Retention retention) {
    Suspects suspects = new Suspects();
    Supplier<EvmSource> source = Suppliers.memoize(() -> new EvmSource(rpc, settings, suspects));
    return new NetworkPlan(
        name,
        new StoredNetwork(EvmFormat.NAME, shards, null, settings.scope().toSettings()),
        retention,
        new Feed(
            source::get,
            Audits.evm(name, rpc, suspects, settings.scope(), source),
            range,
            new AskedNode(new EvmNode(rpc))));
  }

  public static NetworkPlan algorand(
      String name,
      AlgorandSettings settings,
      StakeRules stake,
      IndexRange range,
      int shards,
      Retention retention) {
    return new NetworkPlan(
        name,
        new StoredNetwork(AlgorandFormat.NAME, shards, stake, Map.of()),
        retention,
        new Feed(() -> new AlgorandSource(settings), clickHouse -> Auditor.NONE, range, null));
  }

  public static NetworkPlan hathor(
      String name, HathorSettings settings, IndexRange range, int shards, Retention retention) {
    return new NetworkPlan(
        name,
        new StoredNetwork(HathorFormat.NAME, shards, null, Map.of()),
        retention,
        new Feed(() -> new HathorSource(settings), clickHouse -> Auditor.NONE, range, null));
  }

  public NetworkPlan withNfts(@Nullable NftJob job) {
    return new NetworkPlan(name, stored, retention, feed, job, evNode);
  }

  public NetworkPlan withEvNode(@Nullable EvNode node) {
    return new NetworkPlan(
        name, stored.withAvailability(node != null), retention, feed, nfts, node);
  }

  /** Until the source is open, the coin is the stored network's, if there is one. */
  public static NetworkPlan bitcoin(
      String name,
      BitcoinSettings settings,
      @Nullable StoredNetwork stored,
      IndexRange range,
      int shards,
      Retention retention) {
    AtomicReference<Optional<Coin>> coin =
        new AtomicReference<>(
            Optional.ofNullable(stored).map(network -> Coin.storedIn(network.source())));
    return new NetworkPlan(
        name,
        new StoredNetwork(BitcoinFormat.NAME, shards, null, Map.of()),
        retention,
        new Feed(
            () -> new BitcoinSource(settings, known -> coin.set(Optional.of(known))),
            clickHouse -> Auditor.NONE,
            range,
            null,
            new BitcoinFormat(coin::get)));
  }

  public int shards() {
    return stored.shards();
  }

  public @Nullable StakeRules stake() {
    return stored.stake();
  }

  public Network served() {
    Network network = stored.served(name, feed == null ? null : feed.node());
    return feed == null || feed.format() == null ? network : network.withFormat(feed.format());
  }
}
