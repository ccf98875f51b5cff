package io.chaintally.app.hathor;

import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.LiveChain;
import io.chaintally.app.testing.Tables;
import io.chaintally.simnode.hathor.HathorChain;
import io.chaintally.simnode.hathor.HathorConfig;
import io.chaintally.simnode.hathor.HathorNode;
import io.chaintally.simnode.hathor.HathorTruth;
import java.nio.file.Path;

/** A simulated Hathor chain behind a faulty node. */
public final class LiveHathor implements LiveChain {

  private final HathorChain chain;
  private final HathorNode faulty;

  public LiveHathor(long seed) {
    chain = new HathorChain(HathorConfig.small(seed), 200);
    chain.play(100);
    faulty = new HathorNode(chain);
    faulty.injectFaults(0.002);
  }

  @Override
  public String options(Path folder) {
    return "chain: hathor, rpc: \"%s\"".formatted(faulty.url());
  }

  @Override
  public void step(int replaced, int added) {
    chain.play(2 * added + 1);
  }

  @Override
  public boolean isIndexedIn(Tables tables) {
    HathorTruth truth = chain.truth();
    return tables.isAt(truth.step(), truth.stepHash());
  }

  @Override
  public void assertSameAsACleanRun(Tables tables) throws Exception {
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
