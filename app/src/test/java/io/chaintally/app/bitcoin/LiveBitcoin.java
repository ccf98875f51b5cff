package io.chaintally.app.bitcoin;

import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.LiveChain;
import io.chaintally.app.testing.Tables;
import io.chaintally.simnode.Fault;
import io.chaintally.simnode.bitcoin.BitcoinChain;
import io.chaintally.simnode.bitcoin.BitcoinConfig;
import io.chaintally.simnode.bitcoin.BitcoinNode;
import java.nio.file.Path;

/** A chain that forks, behind a faulty Core-style node and a faulty Esplora server. */
public final class LiveBitcoin implements LiveChain {
  final BitcoinChain chain;
  final BitcoinNode core;
  final BitcoinNode esplora;

  public LiveBitcoin(long seed) {
    chain = new BitcoinChain(BitcoinConfig.small(seed));
    chain.mine(150);
    core = BitcoinNode.core(chain, BitcoinNode.Trait.PREVOUTS);
    esplora = BitcoinNode.esplora(chain);
    core.faults().inject(0.2);
    // A rate limit would rest it for a second at a time, and it takes a request for each block.
    esplora
        .faults()
        .inject(0.1, Fault.SERVER_ERROR, Fault.CUT_OFF_BODY, Fault.NULL_RESULT, Fault.SHORT_BLOCK);
  }

  @Override
  public String options(Path folder) {
    return "chain: bitcoin, coin: bitcoin-regtest, rpc: [\"%s\", \"%s\"]"
        .formatted(core.url(), esplora.url());
  }

  @Override
  public void step(int depth, int added) {
    chain.reorganise(depth, depth + added);
  }

  @Override
  public boolean isIndexedIn(Tables tables) {
    return tables.isAt(chain.height(), chain.head().hash());
  }

  @Override
  public void assertSameAsACleanRun(Tables tables) throws Exception {
    try (BitcoinNode sound = BitcoinNode.core(chain);
        Indexer clean = new BitcoinSetup().start(BitcoinSetup.simulated(sound.url()), 0)) {
      clean.awaitBlock(chain.height(), chain.head().hash());
      tables.assertSameAs(clean.tables().dump());
    }
    assertThat(BitcoinSetup.balances(tables)).isEqualTo(chain.balances(chain.height()));
  }

  @Override
  public void close() {
    core.close();
    esplora.close();
  }
}
