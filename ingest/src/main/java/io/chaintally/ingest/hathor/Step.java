package io.chaintally.ingest.hathor;

import io.chaintally.avro.HathorToken;
import io.chaintally.avro.HathorVertex;
import io.chaintally.chains.hathor.StepId;
import java.time.Instant;
import java.util.List;

/**
 * A whole step, as the queue gave it.
 *
 * @param undescribed the tokens in it whose TOKEN_CREATED the queue may lack
 */
record Step(
    long lastEvent,
    HathorVertex accepted,
    List<HathorVertex> vertices,
    List<HathorToken> tokens,
    List<String> undescribed) {
  StepId id() {
    return new StepId(lastEvent, accepted.getHash());
  }

  Instant time() {
    return Instant.ofEpochSecond(accepted.getTimestamp());
  }

  /** Its vertices, inputs and outputs, which take about the same memory each. */
  int weight() {
    int weight = 0;
    for (HathorVertex vertex : vertices) {
      weight += 1 + vertex.getInputs().size() + vertex.getOutputs().size();
    }
    return weight;
  }
}
