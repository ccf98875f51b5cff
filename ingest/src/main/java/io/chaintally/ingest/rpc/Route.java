package io.chaintally.ingest.rpc;

import org.jspecify.annotations.Nullable;

/**
 * How one view of a pool asks.
 *
 * @param only the one provider that it asks, or null for any
 * @param checking whether it is the check of that provider's chain
 */
record Route(Priority priority, @Nullable Member only, boolean checking) {
  static final Route DEFAULT = new Route(Priority.BACKGROUND, null, false);

  Route at(Priority other) {
    return new Route(other, only, checking);
  }

  boolean canUseNow(Member member) {
    return checking ? member.isAwake() : member.isReady();
  }
}
