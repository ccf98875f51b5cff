package io.chaintally.app.hathor;

import io.chaintally.app.embedded.ClickHouseLogin;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Tables;
import io.chaintally.simnode.hathor.HathorChain;
import io.chaintally.simnode.hathor.HathorConfig;
import io.chaintally.simnode.hathor.HathorNode;
import io.chaintally.simnode.hathor.HathorTruth;

/** A simulated Hathor chain behind a faulty node, for a test that mines it while stages fail. */
public final class LiveHathor implements AutoCloseable {
  public static final String NETWORK = "dag";

  private final HathorChain chain;
  private final HathorNode faulty;

  public LiveHathor(long seed) {
    chain = new HathorChain(HathorConfig.small(seed), 200);
    chain.play(100);
    faulty = new HathorNode(chain);
    faulty.injectFaults(0.002);
  }

  /** Its entry under networks in a YAML file, as one line without indentation. */
  public String config() {
    return "%s: {chain: hathor, rpc: \"%s\", shards: 2}".formatted(NETWORK, faulty.url());
  }

  public void step(boolean backfill) {
    chain.play(backfill ? 200 : 3);
  }

  public boolean isIndexedIn(ClickHouseLogin login) {
    HathorTruth truth = chain.truth();
    return new Tables(login, NETWORK).isAt(truth.step(), truth.stepHash());
  }

  /** Compares every view with a run that nothing disturbed, and the balances with the ledger. */
  public void assertSameAsACleanRun(ClickHouseLogin login) throws Exception {
    Tables tables = new Tables(login, NETWORK);
    try (HathorNode sound = new HathorNode(chain);
        Indexer clean = new Indexer(Hathors.plan(sound.url(), 1))) {
      Hathors.await(clean, chain.truth());
      tables.assertSameAs(clean.tables().dump());
    }
    Hathors.assertBalances(tables, chain.truth());
  }

  @Override
  public void close() {
    faulty.close();
  }
}
