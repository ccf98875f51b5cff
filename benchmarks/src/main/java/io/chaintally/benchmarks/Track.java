package io.chaintally.benchmarks;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/**
 * What a contestant runs against, and a folder of its own.
 *
 * @param truth the balances that it must end with
 */
record Track(List<URI> nodes, long blocks, Balances truth, Path folder) {
  /** For a contestant that takes only one node. */
  String nodeUrl() {
    return nodes.get(0).toString();
  }
}
