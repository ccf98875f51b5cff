package io.chaintally.ingest.cosmos;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one block's events say of one token. */
final class Flow {
  final Map<String, BigInteger> deltas = new LinkedHashMap<>();

  /** Whom its transfer events name. */
  final Set<String> named = new LinkedHashSet<>();

  /** A sentence without its full stop, if the token cannot be trusted after this block. */
  @Nullable String doubt;

  /** Why holders would be unknown if the token were new, where this block knows better. */
  @Nullable String gap;

  /** By receiver, what transfer events announce beyond what coin_received shows. */
  private final Map<String, BigInteger> unreceived = new HashMap<>();

  private BigInteger unexplained = BigInteger.ZERO;

  void add(String address, BigInteger delta) {
    deltas.merge(address, delta, BigInteger::add);
    unexplained = unexplained.add(delta);
    if (delta.signum() > 0) {
      unreceived.merge(address, delta.negate(), BigInteger::add);
    }
  }

  /** Negative for a burn. */
  void issue(BigInteger amount) {
    unexplained = unexplained.subtract(amount);
  }

  void announce(@Nullable String sender, String receiver, BigInteger amount) {
    unreceived.merge(receiver, amount, BigInteger::add);
    named.add(receiver);
    if (sender != null) {
      named.add(sender);
    }
  }

  /** Sets the doubt if the events contradict each other. */
  void check() {
    if (unexplained.signum() != 0) {
      doubt =
          "Its events show %s more %s than they explain by transfers, mints and burns"
              .formatted(unexplained.abs(), unexplained.signum() > 0 ? "received" : "spent");
    } else if (unreceived.values().stream().anyMatch(amount -> amount.signum() > 0)) {
      doubt = "A transfer of it has no coin_received event";
    }
  }
}
