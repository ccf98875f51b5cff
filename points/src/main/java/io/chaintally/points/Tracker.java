package io.chaintally.points;

import io.chaintally.points.index.Moves;

/** Follows one address from its opening position to its closing one. */
interface Tracker extends Moves.Follower {
  Holding finish();
}
