package io.chaintally.simnode;

import java.time.Duration;

/** The methods of one kind of node. */
public interface RpcHandler {
  /** The call's result as JSON, in bytes so that it can have been rendered beforehand. */
  byte[] answer(RpcCall call);

  /** The most calls that one batch may hold. */
  default int batchLimit() {
    return 1_000;
  }

  /** How long each HTTP request waits before it is answered. */
  default Duration latency() {
    return Duration.ZERO;
  }
}
