package io.chaintally.points.programme;

import org.jspecify.annotations.Nullable;

/**
 * A token as a programme names it.
 *
 * @param decimals null to take those of the index
 */
public record TokenRef(String network, String id, @Nullable Integer decimals) {
  @Override
  public String toString() {
    return network + ":" + id;
  }
}
