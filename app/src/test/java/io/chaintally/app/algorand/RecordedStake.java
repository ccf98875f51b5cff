package io.chaintally.app.algorand;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.app.algorand.StakeChecks.Round;
import io.chaintally.app.testing.Recording;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/**
 * Each round's stake as the recorded node gave it. The node leaves a key's rounds to its caller.
 */
final class RecordedStake {
  private RecordedStake() {}

  static List<Round> of(Recording recording) {
    JsonNode truth = recording.truth();
    TreeSet<Long> checkpoints = new TreeSet<>(recording.checkpoints());
    List<Round> rounds = new ArrayList<>();
    for (long round = 0; round <= recording.latest(); round++) {
      long governing = Math.max(0, round - 320);
      JsonNode accounts = truth.at("/accounts/" + checkpoints.floor(governing));
      JsonNode balances =
          !truth.path("voterBalance").isEmpty()
              ? truth.at("/voterBalance/" + Math.max(1, round))
              : truth.at("/onlineBalance/" + governing);
      Map<String, Long> stakes = new HashMap<>();
      for (Map.Entry<String, JsonNode> balance : balances.properties()) {
        JsonNode key = accounts.required(balance.getKey()).required("participation");
        if (key.path("vote-first-valid").asLong() <= round
            && round <= key.path("vote-last-valid").asLong()) {
          stakes.put(balance.getKey(), balance.getValue().asLong());
        }
      }
      rounds.add(new Round(truth.requiredAt("/onlineStake/" + round).asLong(), stakes));
    }
    return rounds;
  }
}
