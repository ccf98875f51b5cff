package io.chaintally.app.testing;

import java.io.IOException;
import java.nio.file.Path;

/** A simulated chain behind faulty nodes, for a test that mines it while stages fail. */
public interface LiveChain extends AutoCloseable {
  /** Its keys in a YAML file, on one line. Files that they name go into the folder. */
  String options(Path folder) throws IOException;

  /** Adds blocks. A chain that can fork replaces some first. */
  void step(int replaced, int added);

  boolean isIndexedIn(Tables tables);

  /** Compares every view with a run that nothing disturbed, and the balances with the ledger. */
  void assertSameAsACleanRun(Tables tables) throws Exception;

  @Override
  void close();
}
