package io.chaintally.api.server;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.chaintally.api.Problem;

/** Counts what is open of one kind, for each client and in all. It keeps no idle client. */
final class Places {
  private final String kind;
  private final int perClient;
  private final int total;
  private final Multiset<String> taken = HashMultiset.create();

  Places(String kind, int perClient, int total) {
    this.kind = kind;
    this.perClient = perClient;
    this.total = total;
  }

  synchronized void take(String client) {
    if (taken.count(client) >= perClient) {
      throw Problem.throttled(
          "A client may have %d %s open at once. Wait for one to end.".formatted(perClient, kind));
    }
    if (taken.size() >= total) {
      throw Problem.unavailable(
          "The server has its limit of %d %s open. Try again later.".formatted(total, kind));
    }
    taken.add(client);
  }

  synchronized void leave(String client) {
    taken.remove(client);
  }

  synchronized int taken() {
    return taken.size();
  }
}
