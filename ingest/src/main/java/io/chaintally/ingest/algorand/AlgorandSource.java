package io.chaintally.ingest.algorand;

import static java.util.Objects.requireNonNull;

import io.chaintally.avro.AlgorandRound;
import io.chaintally.chains.algorand.AlgorandFormat;
import io.chaintally.ingest.ChainSource;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.SourceBlock;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.ProviderHealth;
import io.chaintally.schemas.Failure;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Blocks with their state deltas, from an algod follower or from block servers. All are final. */
public final class AlgorandSource implements ChainSource {
  private static final int SEED_STEP = 100;

  private final AlgorandSettings settings;
  private final Connection connection;
  private final RoundServer server;
  private final RoundFetcher fetcher;

  /** Present until the first frame of a start above round 0 is committed. */
  private volatile @Nullable Seed seed;

  /** Fails at once on a wrong token, and throws {@link NodeException} if no node answers. */
  public AlgorandSource(AlgorandSettings settings) {
    this.settings = settings;
    connection = Connection.open(settings);
    server = connection.server();
    fetcher =
        new RoundFetcher(server::round, settings.providers().stream().allMatch(Provider::isLocal));
  }

  @Override
  public String family() {
    return AlgorandFormat.NAME;
  }

  @Override
  public long startHeight(@Nullable Long asked) {
    SeedOrigin origin = settings.seed();
    if (origin != null) {
      Seed loaded = Seed.load(origin, connection.genesisId(), asked);
      seed = loaded;
      return loaded.start();
    }
    if (asked != null && asked > 0) {
      throw new Failure(
          "A start at round %d needs the accounts that are online then, and algod cannot list them"
              .formatted(asked),
          "Give a seed (an Indexer's URL or an export file), or leave out --from");
    }
    return 0;
  }

  /** Until this or {@link #open} is called, the network is that of the first node that answered. */
  @Override
  public void adopt(Map<String, String> stored) {
    open(stored, 0);
  }

  @Override
  public Map<String, String> open(Map<String, String> stored, long startHeight) {
    Map<String, String> identity = connection.rest().identities().adopt(stored);
    String id = requireNonNull(identity.get(Connection.GENESIS_ID));
    String hash = requireNonNull(identity.get(Connection.GENESIS_HASH));
    if (!stored.isEmpty() && !hash.equals(stored.get(Connection.GENESIS_HASH))) {
      throw new Failure(
          "The node serves %s with genesis hash %s, and this network was indexed from another genesis"
              .formatted(id, hash),
          "Pass a node of the stored network, or index into a new --data folder");
    }
    return Map.of(Connection.GENESIS_HASH, hash, Connection.GENESIS_ID, id);
  }

  @Override
  public Head head() {
    Seed pending = seed;
    Head head = server.head();
    // A seed from before the start first takes in the rounds in between.
    while (pending != null && pending.isBehind() && head.height() > pending.round()) {
      long last =
          Math.min(head.height(), Math.min(pending.start() - 1, pending.round() + SEED_STEP));
      fetcher.fetch(pending.round() + 1, last).forEach(round -> pending.advance(round.body()));
      server.release(pending.round());
      head = server.head();
    }
    return head;
  }

  @Override
  public void committed(long height) {
    Seed pending = seed;
    if (pending != null && height < pending.start()) {
      server.release(pending.round());
    } else {
      seed = null;
      server.release(height);
    }
  }

  @Override
  public @Nullable Header header(long height) {
    BlockHeader header = server.header(height);
    return header == null ? null : new Header(header.hash(), header.time());
  }

  @Override
  public List<SourceBlock> fetch(long from, int count) {
    List<NodeRound> rounds = fetcher.fetch(from, from + count - 1);
    AlgorandRound first = rounds.get(0).body();
    Seed pending = seed;
    if (from == 0) {
      first.setAccounts(server.genesis());
    } else if (pending != null && from == pending.start()) {
      first.setSeed(pending.onlineAfter(first));
    }
    return rounds.stream().map(NodeRound::toSourceBlock).toList();
  }

  @Override
  public void forgetAbove(long height) {}

  @Override
  public Duration pollInterval() {
    return Provider.pollInterval(settings.providers());
  }

  @Override
  public List<ProviderHealth> providers() {
    return connection.rest().health();
  }

  @Override
  public void close() {
    fetcher.close();
    connection.rest().close();
  }
}
