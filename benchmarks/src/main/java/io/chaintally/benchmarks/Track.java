package io.chaintally.benchmarks;

import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import java.nio.file.Path;

/** What a contestant runs against, and a folder of its own. */
record Track(EvmChain chain, EvmNode node, Path folder) {
  long blocks() {
    return chain.height();
  }

  String nodeUrl() {
    return node.url().toString();
  }
}
