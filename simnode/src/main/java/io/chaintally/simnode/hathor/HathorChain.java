package io.chaintally.simnode.hathor;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.chaintally.simnode.Json;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A seeded Hathor network as one full node sees it. The same calls always give the same events. */
public final class HathorChain {
  private final HathorConfig config;
  private final Dag dag;
  private final Traffic traffic;

  public HathorChain(HathorConfig config) {
    this(config, 0);
  }

  /**
   * A node whose queue is switched on after some moves, and starts with what is in its database.
   */
  public HathorChain(HathorConfig config, int movesBefore) {
    this.config = config;
    dag = new Dag(config.rewardLock());
    traffic = new Traffic(config, dag);
    for (int i = 0; i < movesBefore; i++) {
      traffic.play(traffic.choose());
    }
    dag.startQueue();
  }

  public HathorConfig config() {
    return config;
  }

  public EventLog events() {
    return dag.log;
  }

  /** Moves that chance picks. */
  public synchronized void play(int moves) {
    for (int i = 0; i < moves; i++) {
      traffic.play(traffic.choose());
    }
  }

  public synchronized void play(Move... moves) {
    Stream.of(moves).forEach(traffic::play);
  }

  public synchronized HathorTruth truth() {
    return HathorTruth.of(dag, traffic.makers());
  }

  /** Of those that count. */
  public synchronized long verticesThatMove(String uid) {
    return dag.all.stream()
        .filter(vertex -> vertex.counts)
        .filter(
            vertex ->
                Stream.concat(vertex.inputs.stream(), vertex.outputs.stream())
                    .anyMatch(output -> !output.isAuthority && output.uid.equals(uid)))
        .count();
  }

  synchronized @Nullable CustomToken token(String uid) {
    return traffic.makers().stream()
        .filter(maker -> HathorTruth.exists(maker) && requireNonNull(maker.token).uid().equals(uid))
        .findAny()
        .map(maker -> maker.token)
        .orElse(null);
  }

  /** What an address has received and spent, by uid, as the node's wallet index adds it up. */
  synchronized ObjectNode sumsOf(String address) {
    ObjectNode sums = Json.object();
    for (Vertex vertex : dag.all) {
      if (vertex.counts) {
        vertex.outputs.forEach(output -> add(sums, "received", address, output));
        vertex.inputs.forEach(output -> add(sums, "spent", address, output));
      }
    }
    return sums;
  }

  private static void add(ObjectNode sums, String side, String address, Output output) {
    if (address.equals(output.address) && !output.isAuthority) {
      if (!sums.has(output.uid)) {
        sums.putObject(output.uid).put("received", 0).put("spent", 0);
      }
      ObjectNode token = sums.withObjectProperty(output.uid);
      token.put(side, token.get(side).asLong() + output.value);
    }
  }
}
