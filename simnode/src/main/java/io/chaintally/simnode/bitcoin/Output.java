package io.chaintally.simnode.bitcoin;

/** One output of a transaction in the block at a height. Its amount is in satoshis. */
public record Output(String transaction, int index, long height, Script script, long amount) {
  /** Whether it enters a node's set of unspent outputs. */
  public boolean isSpendable() {
    return height > 0 && script.kind() != Script.Kind.NULLDATA;
  }
}
