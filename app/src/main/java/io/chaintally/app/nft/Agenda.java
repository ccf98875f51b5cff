package io.chaintally.app.nft;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import io.chaintally.ingest.evm.nft.NftSettings;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The collections that have work. They take turns, so a large or dead one holds up no other. */
final class Agenda {
  /** With the default backoff, about an hour. */
  private static final int MAX_STRIKES = 4;

  /** Its turn, how often in a row it was set aside, and whether that is why it waits. */
  private record Place(Instant turn, int strikes, boolean resting) {}

  private final NftSettings settings;
  private final Map<String, Place> places = new ConcurrentHashMap<>();

  Agenda(NftSettings settings) {
    this.settings = settings;
  }

  int size() {
    return places.size();
  }

  /** Those that have waited longest. */
  List<String> due(Instant now, int limit) {
    return Lists.transform(
        places.entrySet().stream()
            .filter(entry -> !entry.getValue().turn().isAfter(now))
            .collect(
                Comparators.least(limit, Comparator.comparing(entry -> entry.getValue().turn()))),
        Map.Entry::getKey);
  }

  /** It has an item to try at this time. That ends no rest. */
  void add(String contract, Instant time) {
    places.merge(
        contract,
        new Place(time, 0, false),
        (old, fresh) -> old.resting() || old.turn().isBefore(time) ? old : fresh);
  }

  void moveTo(String contract, Instant turn) {
    places.put(contract, new Place(turn, 0, false));
  }

  /** Its host has asked for a pause. */
  void restUntil(String contract, Instant turn) {
    places.put(contract, new Place(turn, 0, true));
  }

  /** All its attempts have failed, so its other items would too. */
  void setAside(String contract, Instant now) {
    Place old = places.get(contract);
    int strikes = Math.min(MAX_STRIKES, old == null ? 1 : old.strikes() + 1);
    places.put(contract, new Place(now.plus(settings.backoff(strikes)), strikes, true));
  }

  void remove(String contract) {
    places.remove(contract);
  }
}
