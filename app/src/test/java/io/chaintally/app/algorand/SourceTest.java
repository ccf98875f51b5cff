package io.chaintally.app.algorand;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chaintally.app.testing.Recording;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.algorand.AlgorandSettings;
import io.chaintally.ingest.algorand.AlgorandSource;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.ProviderHealth;
import io.chaintally.schemas.Failure;
import io.chaintally.simnode.algorand.AlgorandChain;
import io.chaintally.simnode.algorand.AlgorandConfig;
import io.chaintally.simnode.algorand.AlgorandNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How the source meets each kind of node. */
class SourceTest {
  private static final String TOKEN = "right-token";

  private final AlgorandChain chain = new AlgorandChain(AlgorandConfig.small(3));

  @AfterEach
  void closeChain() {
    chain.close();
  }

  @Test
  void takesTheTokenFromTheUrl() {
    try (AlgorandNode node = AlgorandNode.follower(chain).requireToken(TOKEN)) {
      for (String userInfo : List.of(TOKEN, "user:" + TOKEN)) {
        try (AlgorandSource source = connect(node.url().replace("//", "//" + userInfo + "@"))) {
          assertThat(source.head().height()).isZero();
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"wrong-secret", "wrong-secret\u2026"})
  void namesAWrongTokenWithoutShowingIt(String token) {
    try (AlgorandNode node = AlgorandNode.follower(chain).requireToken(TOKEN)) {
      AlgorandSettings settings = AlgorandSettings.of(node.url()).withToken(token);

      assertThatThrownBy(() -> new AlgorandSource(settings))
          .isInstanceOf(Failure.class)
          .hasMessageContaining("token")
          .hasMessageNotContaining("secret");
      assertThat(settings.toString()).doesNotContain("secret");
    }
  }

  @Test
  void namesAWrongUrlWithoutItsPath() {
    try (AlgorandNode node = AlgorandNode.follower(chain)) {
      assertThatThrownBy(() -> connect(node.url() + "/secret-key"))
          .isInstanceOf(NodeException.class)
          .hasMessageContaining("No Algorand node answers")
          .hasMessageNotContaining("secret");
    }
  }

  @Test
  void namesANodeThatIsNotAFollower() {
    try (AlgorandNode node = AlgorandNode.plainAlgod(chain)) {
      assertThatThrownBy(() -> connect(node.url()))
          .isInstanceOf(Failure.class)
          .hasMessageContainingAll("is not a follower", "EnableFollowMode");
    }
  }

  @Test
  void namesALostDeltaThoughTheFollowerTookTheSyncRound() {
    chain.mine(14);
    try (AlgorandNode node = AlgorandNode.follower(chain)) {
      node.dropDeltas();
      try (AlgorandSource source = connect(node.url())) {
        source.committed(9);

        assertThatThrownBy(() -> source.fetch(10, 1))
            .isInstanceOf(Failure.class)
            .hasMessageContaining("no longer has the delta of round 10");
      }
    }
  }

  @Test
  void refusesToResumeOnAnotherGenesis() {
    try (AlgorandChain other = new AlgorandChain(AlgorandConfig.small(4));
        AlgorandNode node = AlgorandNode.follower(chain);
        AlgorandNode otherNode = AlgorandNode.follower(other);
        AlgorandSource source = connect(node.url());
        AlgorandSource otherSource = connect(otherNode.url())) {
      Map<String, String> stored = source.open(Map.of(), 0);

      assertThatThrownBy(() -> otherSource.open(stored, 0))
          .isInstanceOf(Failure.class)
          .hasMessageContaining("another genesis");
    }
  }

  @Test
  void turnsToTheBlockServerThatHasTheRound() {
    chain.mine(30);
    try (AlgorandNode pruned = AlgorandNode.blockServer(chain, 20, true);
        AlgorandNode whole = AlgorandNode.blockServer(chain, 0, true);
        AlgorandSource alone = connect(pruned.url());
        AlgorandSource both = connectAll(pruned, whole)) {
      assertThat(alone.head().height()).isEqualTo(30);
      assertThatThrownBy(() -> alone.fetch(5, 1))
          .isInstanceOf(Failure.class)
          .hasMessageContaining("lacks round 5");

      assertThat(both.fetch(5, 1).get(0).height()).isEqualTo(5);
    }
  }

  @Test
  void leavesOutBlockServersThatAreDownOrOfAnotherNetwork() {
    chain.mine(12);
    AlgorandNode down = AlgorandNode.blockServer(chain, 0, true);
    down.close();
    try (AlgorandChain other = new AlgorandChain(AlgorandConfig.small(4));
        AlgorandNode wrong = AlgorandNode.blockServer(other, 0, true);
        AlgorandNode right = AlgorandNode.blockServer(chain, 0, true);
        AlgorandSource alone = connect(right.url());
        AlgorandSource all = connectAll(down, wrong, right)) {
      other.mine(40);
      all.open(alone.open(Map.of(), 0), 0);

      assertThat(all.head().height()).isEqualTo(12);
      assertThat(all.fetch(0, 13)).isEqualTo(alone.fetch(0, 13));
      assertThat(all.providers())
          .map(ProviderHealth::state)
          .containsExactly("failing", "wrong-chain", "ok");
    }
  }

  @Test
  void takesTheHeadAndItsRoundsFromTheBlockServerThatIsFurthest() {
    chain.mine(20);
    try (AlgorandChain shorter = new AlgorandChain(AlgorandConfig.small(3));
        AlgorandNode lagging = AlgorandNode.blockServer(shorter, 0, true);
        AlgorandNode current = AlgorandNode.blockServer(chain, 0, true);
        AlgorandSource both = connectAll(lagging, current)) {
      shorter.mine(5);

      assertThat(both.head().height()).isEqualTo(20);
      // The lagging one would hold these requests until it had the rounds.
      assertThat(both.fetch(0, 21)).hasSize(21);
      assertThat(both.providers()).map(ProviderHealth::state).containsExactly("behind", "ok");
      assertThat(both.providers()).map(ProviderHealth::failures).containsOnly(0L);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"current", "rewards"})
  void aBlockServerGivesTheFramesThatAFollowerGives(String name) throws IOException {
    Recording recording = new Recording(name);
    int rounds = (int) recording.latest() + 1;
    try (AlgorandNode follower = AlgorandNode.follower(recording, rounds);
        AlgorandNode server = AlgorandNode.blockServer(recording);
        AlgorandSource followed = connect(follower.url());
        AlgorandSource served = connect(server.url())) {
      assertThat(served.fetch(0, rounds)).isEqualTo(followed.fetch(0, rounds));
    }
  }

  private static AlgorandSource connectAll(AlgorandNode... nodes) {
    List<Provider> providers = Stream.of(nodes).map(node -> new Provider(node.url())).toList();
    return new AlgorandSource(new AlgorandSettings(providers, null, null, null));
  }

  private static AlgorandSource connect(String url) {
    return new AlgorandSource(AlgorandSettings.of(url));
  }
}
