package io.chaintally.simnode.algorand;

/** A network's history as algod's answers. It may grow, and is read from several threads. */
public interface Rounds {
  /** The answer to {@code /genesis}. */
  byte[] genesisJson();

  long latest();

  /** The msgpack answer to {@code /v2/blocks}. */
  byte[] block(long round);

  /** The msgpack answer to {@code /v2/deltas}. Round 0 has none. */
  byte[] delta(long round);
}
