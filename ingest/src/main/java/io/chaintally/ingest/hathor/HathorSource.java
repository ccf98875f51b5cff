package io.chaintally.ingest.hathor;

import io.chaintally.avro.Frame;
import io.chaintally.avro.HathorStep;
import io.chaintally.chains.hathor.HathorFormat;
import io.chaintally.chains.hathor.StepId;
import io.chaintally.ingest.ChainSource;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.SourceBlock;
import io.chaintally.ingest.rpc.ProviderHealth;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A full node's event queue, as a chain of steps that are final at once. It can only be read in
 * order, so its head is the newest step that was read.
 */
public final class HathorSource implements ChainSource {
  /** Steps are small, and each Kafka transaction has a cost of its own. */
  private static final int STEPS_IN_A_FETCH = 500;

  private final HathorSettings settings;
  private final NodeClient node;
  private final TokenNames names;
  private volatile @Nullable StreamIdentity identity;
  private volatile StepQueue queue;
  private volatile int rewardLock;

  /** Asks the node nothing yet. */
  public HathorSource(HathorSettings settings) {
    this.settings = settings;
    node = new NodeClient(settings.provider(), settings.callsPerSecond());
    names = new TokenNames(node);
    queue = new StepQueue(node, null, -1, null);
  }

  static NodeClient.Greeting greet(NodeClient node) {
    try {
      return node.greet();
    } catch (NodeException e) {
      throw new NodeException(
          "No Hathor event queue answers at --rpc: %s. Pass the --status port of a full node that runs with --enable-event-queue"
              .formatted(e.getMessage()),
          e);
    }
  }

  @Override
  public String family() {
    return HathorFormat.NAME;
  }

  @Override
  public Map<String, String> open(Map<String, String> stored, long startHeight) {
    StreamIdentity found = greet(node).identity();
    if (!stored.isEmpty()) {
      StreamIdentity.storedIn(stored).requireOf(found);
    }
    identity = found;
    rewardLock =
        RewardLock.settle(
            stored.get(HathorSettings.REWARD_LOCK), settings.rewardLock(), node, found.network());
    Map<String, String> fixed = new HashMap<>(found.toSettings());
    fixed.put(HathorSettings.REWARD_LOCK, Integer.toString(rewardLock));
    return fixed;
  }

  @Override
  public void resumeAfter(long height, @Nullable String hash) {
    queue.close();
    queue = new StepQueue(node, identity, height, hash == null ? null : StepId.parse(hash));
  }

  @Override
  public Head head() {
    StepQueue.Top top = queue.top();
    return new Head(
        top.height(), top.id() == null ? null : top.id().toString(), top.height(), top.isBehind());
  }

  @Override
  public @Nullable Header header(long height) {
    Step step = queue.at(height);
    return step == null ? null : new Header(step.id().toString(), step.time());
  }

  @Override
  public List<SourceBlock> fetch(long from, int count) {
    List<SourceBlock> blocks = new ArrayList<>(count);
    for (long height = from; height < from + count; height++) {
      Step step = queue.at(height);
      if (step == null) {
        throw new NodeException("step %d has not been read".formatted(height));
      }
      Frame frame = new Frame();
      frame.setTime(step.time().toString());
      frame.setHathor(
          new HathorStep(
              step.lastEvent(),
              step.accepted().getHash(),
              step.vertices(),
              names.of(step),
              rewardLock));
      blocks.add(new SourceBlock(height, step.id().toString(), frame));
    }
    return blocks;
  }

  @Override
  public int rangeLength() {
    return STEPS_IN_A_FETCH;
  }

  @Override
  public void committed(long height) {
    queue.release(height);
  }

  @Override
  public void forgetAbove(long height) {}

  /** The node pushes its events, so a look at the head costs it nothing. */
  @Override
  public Duration pollInterval() {
    return Duration.ofMillis(100);
  }

  @Override
  public List<ProviderHealth> providers() {
    return List.of(node.health());
  }

  @Override
  public void close() {
    queue.close();
    node.close();
  }
}
