package io.chaintally.ingest.evm.nft;

import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;
import java.util.List;

/**
 * How NFT metadata is read.
 *
 * @param outside whether anything but the node is asked
 * @param itemsPerSecond each costs one call to the node
 * @param imageBytes the largest image of which a copy is kept
 * @param interval between two looks for new items
 * @param firstRetry the wait after the first failure
 * @param timeout for one document or image, with its redirects
 */
public record NftSettings(
    boolean outside,
    List<Gateway> ipfs,
    List<Gateway> arweave,
    int itemsPerSecond,
    int requestsPerHostSecond,
    int imageBytes,
    Duration interval,
    Duration firstRetry,
    Duration timeout) {
  public static final int IMAGE_KILOBYTES = 1024;
  public static final Duration INTERVAL = Duration.ofSeconds(5);
  public static final Duration FIRST_RETRY = Duration.ofMinutes(1);
  public static final Duration TIMEOUT = Duration.ofSeconds(20);

  /** Asks only the node. */
  public static NftSettings inline(int itemsPerSecond) {
    return new NftSettings(
        false,
        List.of(),
        List.of(),
        itemsPerSecond,
        1,
        IMAGE_KILOBYTES << 10,
        INTERVAL,
        FIRST_RETRY,
        TIMEOUT);
  }

  /** Four times as long after each failure, up to a day, and a fifth more or less by chance. */
  public Duration backoff(int failures) {
    return Duration.ofMillis(
        IntervalFunction.ofExponentialRandomBackoff(firstRetry, 4, 0.2, Duration.ofDays(1))
            .apply(failures));
  }
}
