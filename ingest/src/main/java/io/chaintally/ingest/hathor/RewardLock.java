package io.chaintally.ingest.hathor;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import io.chaintally.ingest.NodeException;
import io.chaintally.schemas.Failure;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** For how many blocks a network locks a block's reward. */
final class RewardLock {
  /** As in hathor-core's settings, for nodes that serve only their event socket. */
  private static final ImmutableMap<String, Integer> BY_NETWORK =
      ImmutableMap.of("mainnet", 300, "testnet-india", 300, "unittests", 10);

  private RewardLock() {}

  /** What is stored, else what the user asked for, else what the node says. */
  static int settle(
      @Nullable String stored, @Nullable Integer asked, NodeClient node, String network) {
    if (stored == null) {
      return asked != null ? asked : ofNode(node, network);
    }
    if (asked != null && asked != Integer.parseInt(stored)) {
      throw new Failure(
          "This network was indexed with rewards locked for %s blocks, not %d"
              .formatted(stored, asked),
          "Leave --reward-lock out to resume, or choose another --data folder");
    }
    return Integer.parseInt(stored);
  }

  private static int ofNode(NodeClient node, String network) {
    Optional<Integer> usual = Optional.ofNullable(BY_NETWORK.get(network));
    try {
      return node.get("version", Map.of())
          .map(version -> version.path("reward_spend_min_blocks"))
          .filter(JsonNode::isInt)
          .map(JsonNode::asInt)
          .or(() -> usual)
          .orElseThrow(
              () ->
                  new Failure(
                      "The node does not say at /v1a/version for how long rewards are locked",
                      "Pass its REWARD_SPEND_MIN_BLOCKS as --reward-lock"));
    } catch (NodeException e) {
      return usual.orElseThrow(() -> e);
    }
  }
}
