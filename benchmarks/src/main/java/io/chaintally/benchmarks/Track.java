package io.chaintally.benchmarks;

import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** What a contestant runs against, and a folder of its own. */
record Track(EvmChain chain, List<EvmNode> nodes, Duration latency, Path folder) {
  long blocks() {
    return chain.height();
  }

  /** For a contestant that takes only one node. */
  String nodeUrl() {
    return nodes.get(0).url().toString();
  }
}
