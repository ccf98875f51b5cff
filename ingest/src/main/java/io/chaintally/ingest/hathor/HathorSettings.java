package io.chaintally.ingest.hathor;

import io.chaintally.ingest.rpc.Provider;
import org.jspecify.annotations.Nullable;

/**
 * What a user can set for a Hathor network.
 *
 * @param rewardLock for how many blocks a reward is locked; null to ask the node
 */
public record HathorSettings(
    Provider provider, @Nullable Integer callsPerSecond, @Nullable Integer rewardLock) {

  /** The key of the stored setting. */
  static final String REWARD_LOCK = "rewardLock";

  public static HathorSettings of(String url) {
    return new HathorSettings(new Provider(url), null, null);
  }
}
