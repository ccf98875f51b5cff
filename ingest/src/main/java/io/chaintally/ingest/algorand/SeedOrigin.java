package io.chaintally.ingest.algorand;

import io.chaintally.ingest.rpc.Provider;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where a start above round 0 learns which accounts are online: algod cannot list them. */
public sealed interface SeedOrigin {
  /** An export of this program. */
  record File(Path path) implements SeedOrigin {
    @Override
    public String toString() {
      return path.toString();
    }
  }

  /** An Algorand Indexer. With no token, the URL's user-info is taken for one. */
  record Indexer(Provider url, @Nullable String token) implements SeedOrigin {
    @Override
    public String toString() {
      return "the Indexer at " + url;
    }
  }
}
