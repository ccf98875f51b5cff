package io.chaintally.topology.hathor;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import io.chaintally.avro.Frame;
import io.chaintally.avro.HathorStep;
import io.chaintally.avro.HathorVertex;
import io.chaintally.topology.BlockDecoder;
import io.chaintally.topology.DecodedBlock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Reads a step of Hathor's event queue. A vertex counts exactly while it is neither voided nor
 * removed, so its money moves when it starts to count, and moves back when it stops.
 */
public final class HathorDecoder implements BlockDecoder {
  /** By hash, the step since which a vertex counts. */
  private static final String COUNTED = "v";

  private static final String PRESENT = "present";

  private final Memory memory;
  private final Locks locks;
  private Present present;

  public HathorDecoder(Memory memory) {
    this.memory = memory;
    present = Present.decode(memory.get(PRESENT));
    locks = new Locks(memory, present);
  }

  @Override
  public void decode(Frame frame, DecodedBlock into) {
    HathorStep step = requireNonNull(frame.getHathor());
    long height = frame.getHeader().getHeight();
    List<HathorVertex> starting = new ArrayList<>();
    for (HathorVertex vertex : step.getVertices()) {
      present = present.seeing(vertex.getTimestamp());
    }
    into.block().setTime(Instant.ofEpochSecond(present.time()).toString());
    HathorTokens tokens = new HathorTokens(memory, step, into);
    Moves moves = new Moves(tokens, into);

    // All that stops comes first: it frees the outputs, and the heights, of what takes its place.
    for (HathorVertex vertex : step.getVertices()) {
      byte[] since = memory.get(COUNTED + vertex.getHash());
      if (since == null && vertex.getCounts()) {
        starting.add(vertex);
      } else if (since != null && !vertex.getCounts()) {
        stop(vertex);
        moves.takeBack(vertex, Longs.fromByteArray(since));
      } else if (since == null && vertex.getHash().equals(step.getAccepted())) {
        moves.listAsVoided(vertex, height);
      }
    }
    // A vertex is younger than those that it spends from.
    starting.sort(Comparator.comparingLong(HathorVertex::getTimestamp));
    for (HathorVertex vertex : starting) {
      start(vertex, height, step.getRewardLock());
      moves.make(vertex);
    }

    locks.advance(present, into);
    memory.put(PRESENT, present.encode());
    into.block().setChainHeight(present.bestHeight() < 0 ? null : present.bestHeight());
  }

  private void start(HathorVertex vertex, long height, int rewardLock) {
    memory.put(COUNTED + vertex.getHash(), Longs.toByteArray(height));
    locks.add(vertex, rewardLock);
    if (vertex.getHeight() != null) {
      present = present.withBest(Math.max(present.bestHeight(), vertex.getHeight()));
    }
  }

  private void stop(HathorVertex vertex) {
    memory.delete(COUNTED + vertex.getHash());
    locks.remove(vertex);
    if (vertex.getHeight() != null) {
      present = present.withBest(Math.min(present.bestHeight(), vertex.getHeight() - 1));
    }
  }
}
