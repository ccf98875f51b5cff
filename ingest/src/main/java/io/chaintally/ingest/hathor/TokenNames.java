package io.chaintally.ingest.hathor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.chaintally.avro.HathorToken;
import io.chaintally.chains.Labels;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks the node about the tokens that its queue does not describe. */
final class TokenNames {
  private final NodeClient node;
  private final Cache<String, Optional<HathorToken>> known =
      Caffeine.newBuilder().maximumSize(10_000).build();

  TokenNames(NodeClient node) {
    this.node = node;
  }

  static HathorToken token(
      String uid, @Nullable String name, @Nullable String symbol, @Nullable Integer version) {
    return new HathorToken(uid, label(name), label(symbol), version, false, null, null);
  }

  /** What the step's events say, and then what the node adds. */
  List<HathorToken> of(Step step) {
    List<HathorToken> tokens = new ArrayList<>(step.tokens());
    step.undescribed().forEach(uid -> known.get(uid, this::ask).ifPresent(tokens::add));
    return tokens;
  }

  private Optional<HathorToken> ask(String uid) {
    return node.get("thin_wallet/token", Map.of("id", uid))
        .filter(answer -> answer.path("success").asBoolean())
        .map(
            answer ->
                token(
                    uid,
                    answer.path("name").textValue(),
                    answer.path("symbol").textValue(),
                    answer.path("version").isInt() ? answer.get("version").asInt() : null));
  }

  private static @Nullable String label(@Nullable String text) {
    return text == null ? null : Labels.fromBytes(text.getBytes(UTF_8));
  }
}
