package io.chaintally.api.export;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.api.Blocks;
import io.chaintally.api.Network;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.Tokens;
import org.jspecify.annotations.Nullable;

/** The block after which an export shows the balances. */
record ExportBlock(long height, String hash, boolean isFinal) {
  /** The block that is asked for, or else the newest that the request allows. */
  static ExportBlock choose(Reading reading, ExportRequest request) {
    long newest = reading.indexedHeight();
    long lastFinal = Math.min(newest, requireNonNullElse(reading.commit().finalHeight(), -1L));
    boolean mayBeUnfinal = request.allowed().contains(ExportRequest.Risk.UNFINAL);
    long height = reading.heightOf(request.at());
    if (request.at() == null
        && !mayBeUnfinal
        && Tokens.at(reading, request.token(), newest).firstHeight() <= lastFinal) {
      height = lastFinal;
    }
    if (height > lastFinal && !mayBeUnfinal) {
      throw Problem.unanswerable(
          "Block %d is not final, so a reorganisation could change this list. %s Wait, or pass allow=unfinal (--allow unfinal)."
              .formatted(
                  height,
                  lastFinal < 0
                      ? "No block is final yet."
                      : "The newest final block is %d.".formatted(lastFinal)));
    }
    Blocks.BlockInfo kept = Blocks.lastUpTo(reading, height);
    // The token scopes skip final blocks that move no token. The node knows their hashes.
    String skipped = kept.height() == height ? null : hashAtNode(reading, height);
    return skipped != null
        ? new ExportBlock(height, skipped, true)
        : new ExportBlock(kept.height(), kept.hash(), height <= lastFinal);
  }

  private static @Nullable String hashAtNode(Reading reading, long height) {
    Network.Node node = reading.network().node();
    JsonNode block =
        node == null
            ? null
            : node.call("eth_getBlockByNumber", "0x" + Long.toHexString(height), false).result();
    return block == null ? null : block.required("hash").asText();
  }
}
