package io.chaintally.ingest;

import io.chaintally.ingest.rpc.ProviderHealth;
import java.util.List;

/** A source that reads from a pool of providers. */
public interface PooledSource {
  /** How each provider is doing, in the order in which they were given. */
  List<ProviderHealth> providers();
}
