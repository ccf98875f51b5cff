package io.chaintally.simnode.hathor;

import org.jspecify.annotations.Nullable;

/** Money, or an authority, whose value is then a mask of rights. */
final class Output {
  static final String HTR = "00";

  final Vertex vertex;
  final int index;

  /** Null for a script that holds data. */
  final @Nullable String address;

  final String uid;
  final long value;
  boolean isAuthority;

  /** 0 for none. */
  long timelock;

  /** The one that counts. */
  @Nullable Vertex spender;

  Output(Vertex vertex, int index, @Nullable String address, String uid, long value) {
    this.vertex = vertex;
    this.index = index;
    this.address = address;
    this.uid = uid;
    this.value = value;
  }

  boolean isUnspent() {
    return vertex.counts && spender == null;
  }
}
