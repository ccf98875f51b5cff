package io.chaintally.simnode.hathor;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The ledger at one moment, added up afresh from the unspent outputs.
 *
 * @param step how many vertices the queue has announced, less one
 * @param stepHash the id of the last such event, a dash, and its vertex's hash
 * @param holdings by token, which is native for HTR, and then by address
 * @param voided the hashes of the vertices that do not count
 * @param tokens those whose creation counts, by uid
 */
public record HathorTruth(
    long step,
    String stepHash,
    Instant time,
    long bestHeight,
    Map<String, Map<String, Holding>> holdings,
    Set<String> voided,
    Map<String, CustomToken> tokens) {

  public record Holding(long total, long locked) {
    public long unlocked() {
      return total - locked;
    }

    Holding plus(Holding other) {
      return new Holding(total + other.total, locked + other.locked);
    }
  }

  static HathorTruth of(Dag dag, List<Vertex> makers) {
    Map<String, Map<String, Holding>> holdings = new TreeMap<>();
    Set<String> voided = new LinkedHashSet<>();
    for (Vertex vertex : dag.all) {
      if (!vertex.counts) {
        voided.add(vertex.hash);
      }
      for (Output output : vertex.outputs) {
        if (output.isUnspent() && !output.isAuthority && output.address != null) {
          holdings
              .computeIfAbsent(
                  output.uid.equals(Output.HTR) ? "native" : output.uid, uid -> new TreeMap<>())
              .merge(
                  output.address,
                  new Holding(output.value, dag.isLocked(output, dag.time) ? output.value : 0),
                  Holding::plus);
        }
      }
    }
    Map<String, CustomToken> tokens = new TreeMap<>();
    for (Vertex maker : makers) {
      if (exists(maker)) {
        tokens.put(requireNonNull(maker.token).uid(), maker.token);
      }
    }
    return new HathorTruth(
        dag.steps - 1,
        dag.lastStep,
        Instant.ofEpochSecond(dag.time),
        dag.bestHeight(),
        holdings,
        voided,
        tokens);
  }

  static boolean exists(Vertex maker) {
    return maker.counts && (maker.method == null || maker.firstBlock != null);
  }

  /** Token, address, balance and locked part, as text. */
  public List<List<String>> rows() {
    List<List<String>> rows = new ArrayList<>();
    holdings.forEach(
        (token, holders) ->
            holders.forEach(
                (address, held) ->
                    rows.add(
                        List.of(
                            token,
                            address,
                            Long.toString(held.total),
                            Long.toString(held.locked)))));
    return rows;
  }
}
