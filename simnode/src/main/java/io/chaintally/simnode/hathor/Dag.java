package io.chaintally.simnode.hathor;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.chaintally.simnode.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The vertices and which of them count. Each new one ends an update, as in hathor-core's consensus.
 */
final class Dag {
  /** The node's order: the voided first, and then the youngest. */
  private static final Comparator<Vertex> REPORTED =
      Comparator.<Vertex, Boolean>comparing(vertex -> vertex.counts)
          .thenComparing(vertex -> -vertex.timestamp);

  final EventLog log = new EventLog();
  final List<Vertex> all = new ArrayList<>();
  final List<Vertex> bestChain = new ArrayList<>();

  /** Outputs that may be unspent. One can stand here twice. */
  final List<Output> candidates = new ArrayList<>();

  private final int rewardLock;
  private final Set<Vertex> mempool = new LinkedHashSet<>();
  private final Set<Vertex> affected = new LinkedHashSet<>();
  private final List<Vertex> executed = new ArrayList<>();
  private boolean hasQueue;
  private int reorganisations;
  private @Nullable Integer group;
  long time;
  long steps;
  String lastStep = "";

  Dag(int rewardLock) {
    this.rewardLock = rewardLock;
  }

  /** Fills the queue from the database, as a node does that is first started with one. */
  void startQueue() {
    hasQueue = true;
    emit("LOAD_STARTED", Json.object());
    all.stream()
        .filter(vertex -> !vertex.removed)
        .sorted(Comparator.comparingLong(vertex -> vertex.timestamp))
        .forEach(this::announce);
    emit("LOAD_FINISHED", Json.object());
  }

  long bestHeight() {
    return bestChain.size() - 1L;
  }

  boolean isLocked(Output output, long now) {
    return now <= output.timelock
        || (output.vertex.version == Vertex.BLOCK
            && bestHeight() - output.vertex.height < rewardLock);
  }

  /** Makes a transaction count, and voids those that spend the same outputs. */
  void count(Vertex vertex) {
    for (Output input : vertex.inputs) {
      if (input.spender != null) {
        cancel(input.spender, new ArrayList<>());
      }
      input.spender = vertex;
      affected.add(input.vertex);
    }
    vertex.counts = true;
    candidates.addAll(vertex.outputs);
    affected.add(vertex);
    if (vertex.version != Vertex.BLOCK && vertex.firstBlock == null) {
      mempool.add(vertex);
    }
  }

  /** Voids a vertex and all that spend from it, and lists them, each before its parents. */
  void cancel(Vertex vertex, List<Vertex> cancelled) {
    for (Output output : vertex.outputs) {
      if (output.spender != null) {
        cancel(output.spender, cancelled);
      }
    }
    vertex.counts = false;
    vertex.inputs.forEach(input -> input.spender = null);
    candidates.addAll(vertex.inputs);
    mempool.remove(vertex);
    affected.add(vertex);
    cancelled.add(vertex);
  }

  /** Puts a block on the best chain. It confirms the mempool, and executes its calls. */
  void extend(Vertex block) {
    bestChain.add(block);
    count(block);
    for (Vertex waiting : List.copyOf(mempool)) {
      if (mempool.remove(waiting)) {
        waiting.firstBlock = block;
        block.confirmed.add(waiting);
        affected.add(waiting);
        if (waiting.failsToExecute) {
          cancel(waiting, new ArrayList<>());
        } else if (waiting.method != null && waiting.token != null) {
          executed.add(waiting);
        }
      }
    }
  }

  /** Replaces the top blocks. All of the branch but its last block have been accepted as voided. */
  void reorganise(int depth, List<Vertex> branch) {
    group = reorganisations++;
    emit("REORG_STARTED", Json.object().put("reorg_size", depth));
    long before = bestHeight();
    for (int i = 0; i < depth; i++) {
      Vertex orphan = bestChain.remove(bestChain.size() - 1);
      cancel(orphan, new ArrayList<>());
      for (Vertex unconfirmed : orphan.confirmed) {
        unconfirmed.firstBlock = null;
        affected.add(unconfirmed);
        if (unconfirmed.counts) {
          mempool.add(unconfirmed);
        }
      }
    }
    List<Vertex> removed = new ArrayList<>();
    long after = bestHeight() + branch.size();
    for (long height = Math.max(0, after - rewardLock + 1);
        height <= Math.min(bestHeight(), before - rewardLock);
        height++) {
      for (Output lockedAgain : bestChain.get((int) height).outputs) {
        if (lockedAgain.spender != null) {
          cancel(lockedAgain.spender, removed);
        }
      }
    }
    removed.forEach(affected::remove);
    branch.forEach(this::extend);
    reportChanges();
    for (Vertex gone : removed) {
      gone.removed = true;
      emit("VERTEX_REMOVED", Wire.vertex(gone, false));
    }
    emit("REORG_FINISHED", Json.object());
    group = null;
    finish(branch.get(branch.size() - 1));
  }

  /** Ends the update that a new vertex caused. It is voided unless it was made to count. */
  void accept(Vertex vertex) {
    affected.add(vertex);
    reportChanges();
    finish(vertex);
  }

  private void finish(Vertex vertex) {
    all.add(vertex);
    announce(vertex);
    if (vertex.version == Vertex.TOKEN_CREATION) {
      emit("TOKEN_CREATED", Wire.tokenCreated(vertex));
    }
  }

  private void reportChanges() {
    if (hasQueue) {
      affected.stream()
          .sorted(REPORTED)
          .forEach(vertex -> emit("VERTEX_METADATA_CHANGED", Wire.vertex(vertex, true)));
      executed.stream()
          .filter(call -> call.counts)
          .forEach(call -> emit("TOKEN_CREATED", Wire.tokenCreated(call)));
    }
    affected.clear();
    executed.clear();
  }

  private void announce(Vertex vertex) {
    if (hasQueue) {
      time = Math.max(time, vertex.timestamp);
      steps++;
      lastStep = log.size() + "-" + vertex.hash;
      emit("NEW_VERTEX_ACCEPTED", Wire.vertex(vertex, true));
    }
  }

  private void emit(String type, ObjectNode data) {
    if (hasQueue) {
      log.add(type, time, group, data);
    }
  }
}
