package io.chaintally.ingest.evm;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.time.Instant;

/**
 * The contracts of unreliable tokens. The auditor names them, and each new block then carries
 * readings of the holders that it touches. Old blocks do not, so that a backfill stays fast.
 */
public final class Suspects {
  private static final int BLOCKS_NEAR_THE_HEAD = 64;
  private static final Duration RECENT = Duration.ofMinutes(5);

  private final Cache<String, Boolean> contracts =
      Caffeine.newBuilder().maximumSize(50_000).build();
  private volatile long nearTheHeadUpTo = -1;

  public void add(String contract) {
    contracts.put(contract, true);
  }

  public void caughtUpAt(long height) {
    nearTheHeadUpTo = height + BLOCKS_NEAR_THE_HEAD;
  }

  boolean isWatched(String contract, NodeBlock block) {
    return contracts.getIfPresent(contract) != null
        && (block.height() <= nearTheHeadUpTo || block.time().isAfter(Instant.now().minus(RECENT)));
  }
}
