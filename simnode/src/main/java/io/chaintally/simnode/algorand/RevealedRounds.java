package io.chaintally.simnode.algorand;

/** A finished history that comes to light a part at a time. */
public final class RevealedRounds implements Rounds {
  private final Rounds all;
  private volatile long revealed;

  public RevealedRounds(Rounds all, long upTo) {
    this.all = all;
    revealed = upTo;
  }

  public void revealUpTo(long round) {
    revealed = round;
  }

  @Override
  public byte[] genesisJson() {
    return all.genesisJson();
  }

  @Override
  public long latest() {
    return Math.min(revealed, all.latest());
  }

  @Override
  public byte[] block(long round) {
    return all.block(round);
  }

  @Override
  public byte[] delta(long round) {
    return all.delta(round);
  }
}
