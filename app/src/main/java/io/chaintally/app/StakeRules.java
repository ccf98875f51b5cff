package io.chaintally.app;

import io.chaintally.schemas.Voting;
import io.chaintally.sink.StakeSettings;

/**
 * How a network's stake is counted and stored.
 *
 * @param exitLag rounds from an account going offline until its stake is zero
 */
public record StakeRules(int exitLag, StakeSettings tables) {
  public static final StakeRules DEFAULT = new StakeRules(Voting.LAG, StakeSettings.DEFAULT);
}
