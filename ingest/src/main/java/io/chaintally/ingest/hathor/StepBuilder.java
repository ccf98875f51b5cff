package io.chaintally.ingest.hathor;

import static io.chaintally.ingest.hathor.Message.required;

import io.chaintally.avro.HathorToken;
import io.chaintally.avro.HathorVertex;
import io.chaintally.chains.ChainFormat;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Groups events into steps. The node reports all that a new vertex changes before the vertex
 * itself, children before their parents, so its ledger is consistent only after a
 * NEW_VERTEX_ACCEPTED.
 */
final class StepBuilder {
  private final Map<String, HathorVertex> vertices = new LinkedHashMap<>();
  private final List<HathorToken> tokens = new ArrayList<>();

  /** Takes the next event, and returns the step that it ends, if any. */
  @Nullable Step add(Message message) {
    Message.Event event = required(message.event(), "event");
    switch (required(event.type(), "type")) {
      case "NEW_VERTEX_ACCEPTED" -> {
        return finish(message.id(), required(event.data(), "data"));
      }
      case "VERTEX_METADATA_CHANGED" -> note(Vertices.of(required(event.data(), "data"), false));
      case "VERTEX_REMOVED" -> note(Vertices.of(required(event.data(), "data"), true));
      case "TOKEN_CREATED" -> tokens.add(created(required(event.data(), "data")));
      default -> {
        // The others say nothing of a vertex that these do not.
      }
    }
    return null;
  }

  private void note(HathorVertex vertex) {
    vertices.put(vertex.getHash(), vertex);
  }

  private Step finish(long event, Message.Data data) {
    HathorVertex accepted = Vertices.of(data, false);
    // A node that fills its queue from its database announces only the vertices.
    boolean isLoaded = vertices.put(accepted.getHash(), accepted) == null;
    Set<String> undescribed = new LinkedHashSet<>();
    if (accepted.getVersion() == Vertices.TOKEN_CREATION) {
      HathorToken token =
          TokenNames.token(accepted.getHash(), data.tokenName(), data.tokenSymbol(), null);
      token.setNft(Vertices.createsNft(data));
      tokens.add(token);
      if (isLoaded) {
        undescribed.add(accepted.getHash());
      }
    }
    if (isLoaded && accepted.getMethod() != null) {
      accepted.getOutputs().forEach(output -> undescribed.add(output.getToken()));
      undescribed.remove(ChainFormat.NATIVE);
    }
    Step step =
        new Step(
            event,
            accepted,
            List.copyOf(vertices.values()),
            List.copyOf(tokens),
            List.copyOf(undescribed));
    vertices.clear();
    tokens.clear();
    return step;
  }

  private static HathorToken created(Message.Data data) {
    HathorToken token =
        TokenNames.token(
            required(data.tokenUid(), "token_uid"),
            data.tokenName(),
            data.tokenSymbol(),
            data.tokenVersion());
    Message.Execution execution = data.ncExecInfo();
    if (execution != null) {
      token.setMadeBy(required(execution.ncTx(), "nc_tx"));
      token.setMadeIn(required(execution.ncBlock(), "nc_block"));
    }
    return token;
  }
}
