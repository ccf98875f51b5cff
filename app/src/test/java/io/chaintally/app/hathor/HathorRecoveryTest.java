package io.chaintally.app.hathor;

import static org.assertj.core.api.Assertions.assertThat;

import com.clickhouse.client.api.Client;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.NewEpoch;
import io.chaintally.app.embedded.Services;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Stack;
import io.chaintally.app.testing.Tables;
import io.chaintally.schemas.Failure;
import io.chaintally.simnode.hathor.HathorChain;
import io.chaintally.simnode.hathor.HathorConfig;
import io.chaintally.simnode.hathor.HathorNode;
import io.chaintally.simnode.hathor.HathorTruth;
import io.chaintally.sink.Lease;
import io.chaintally.sink.Store;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Faults, a restart and a rewind must leave the tables of one clean run. */
class HathorRecoveryTest {
  @Test
  void itEndsLikeACleanRunAndStopsAtAnotherStream() throws Exception {
    HathorChain chain = new HathorChain(HathorConfig.small(9), 100);
    chain.play(150);
    HathorTruth rewound = chain.truth();
    Services services = Stack.platform().services();
    try (HathorNode sound = new HathorNode(chain);
        HathorNode faulty = new HathorNode(chain);
        Indexer clean = new Indexer(Hathors.plan(sound.url(), 1));
        Client clickHouse = services.writer().connect()) {
      faulty.injectFaults(0.005);
      NetworkPlan plan = Hathors.plan(faulty.url(), 3);
      chain.play(50);
      try (Indexer first = new Indexer(plan)) {
        Hathors.await(first, chain.truth());
      }
      new NewEpoch(services, clickHouse, plan.name(), new Lease(clickHouse, plan.name()))
          .cutTo(new Store(clickHouse, plan.name()).cut(rewound.step()));
      Hathors.assertBalances(Tables.onStack(plan.name()), rewound);

      try (Indexer second = new Indexer(plan)) {
        chain.play(50);
        Hathors.await(second, chain.truth());
        Hathors.await(clean, chain.truth());
        Hathors.assertBalances(second.tables(), chain.truth());
        second.tables().assertSameAs(clean.tables().dump());

        HathorNode.Identity usual = HathorNode.Identity.USUAL;
        faulty.restartAs(
            new HathorNode.Identity(usual.network(), usual.peer(), "another"), chain.events());
        assertThat(second.pipeline().failure().get(1, TimeUnit.MINUTES))
            .isInstanceOf(Failure.class)
            .hasMessageContaining("stream_id is another");
      }
    }
  }
}
