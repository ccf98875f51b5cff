package io.chaintally.simnode.hathor;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A block or a transaction, with what the node now thinks of it. */
final class Vertex {
  static final int BLOCK = 0;
  static final int TRANSACTION = 1;
  static final int TOKEN_CREATION = 2;

  final String hash;
  final int version;
  final List<Output> inputs = new ArrayList<>();
  final List<Output> outputs = new ArrayList<>();

  /** The transactions that a block was the first to confirm. */
  final List<Vertex> confirmed = new ArrayList<>();

  long timestamp;
  long height;

  /** What it creates, or what the contract that it calls does. */
  @Nullable CustomToken token;

  @Nullable String method;
  boolean failsToExecute;
  @Nullable Vertex firstBlock;
  boolean counts;
  boolean removed;

  Vertex(String hash, int version, long timestamp) {
    this.hash = hash;
    this.version = version;
    this.timestamp = timestamp;
  }

  void spend(Output output) {
    inputs.add(output);
    timestamp = Math.max(timestamp, Math.max(output.vertex.timestamp, output.timelock) + 1);
  }

  @CanIgnoreReturnValue
  Output pay(@Nullable String address, String uid, long value) {
    Output output = new Output(this, outputs.size(), address, uid, value);
    outputs.add(output);
    return output;
  }
}
