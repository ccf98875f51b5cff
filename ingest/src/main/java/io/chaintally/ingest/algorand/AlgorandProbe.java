package io.chaintally.ingest.algorand;

import com.google.common.base.Stopwatch;
import io.chaintally.ingest.Finding;
import io.chaintally.ingest.NodeProbe;
import io.chaintally.ingest.rpc.Provider;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells which kind of Algorand node a provider is. It only reads, so no sync round moves. */
public final class AlgorandProbe implements NodeProbe {
  private final AlgorandSettings settings;
  private @Nullable Connection connection;

  /** Of the settings' providers, only this one is asked. */
  public AlgorandProbe(Provider provider, AlgorandSettings settings) {
    this.settings =
        new AlgorandSettings(List.of(provider), settings.token(), settings.callsPerSecond(), null);
  }

  @Override
  public Contact contact() {
    Connection opened = Connection.open(settings);
    connection = opened;
    long head = opened.server().head().height();
    Stopwatch clock = Stopwatch.createStarted();
    opened.server().header(head);
    Duration latency = clock.elapsed();
    boolean follower = opened.server() instanceof Follower;
    return new Contact(
        opened.rest().identities().adopt(Map.of()),
        (follower ? "An algod follower of " : "A block server of ") + opened.genesisId(),
        head,
        latency,
        follower);
  }

  /** Either kind has all that indexing uses, and an algod of any other is refused at once. */
  @Override
  public List<Finding> abilities(long start, long next) {
    return List.of();
  }

  @Override
  public void close() {
    if (connection != null) {
      connection.rest().close();
    }
  }
}
