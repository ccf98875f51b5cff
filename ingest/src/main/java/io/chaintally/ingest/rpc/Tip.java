package io.chaintally.ingest.rpc;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The top of one provider's chain.
 *
 * @param hash null on a chain that has no forks
 * @param finalHeight the greatest height that the provider will not reorganise, or -1
 */
public record Tip(long height, @Nullable String hash, long finalHeight) {
  boolean isSameBlockAs(Tip other) {
    return height == other.height && Objects.equals(hash, other.hash);
  }
}
