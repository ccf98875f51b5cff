package io.chaintally.api.export;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.chaintally.api.Json;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What an export shows, and what it adds up to.
 *
 * @param count how many holders are listed
 * @param sum of their balances
 * @param exclusions how many addresses were to be left out
 * @param excluded how many of those hold the token
 * @param belowMin how many other holders were left out
 * @param unknownBalances how many addresses are left out because their balance is not known
 */
public record ExportSummary(
    String network,
    String token,
    @Nullable String symbol,
    @Nullable Long decimals,
    String coverage,
    long height,
    String hash,
    boolean isFinal,
    long count,
    String sum,
    String min,
    long exclusions,
    long excluded,
    long belowMin,
    long unknownBalances) {
  /** The HTTP header that holds it, as {@link #toJson} writes it. */
  public static final String HEADER = "Chaintally-Export";

  /** One line of printable ASCII, whatever the token calls itself. */
  String toJson() throws IOException {
    return Json.MAPPER
        .writer()
        .with(JsonWriteFeature.ESCAPE_NON_ASCII)
        .writeValueAsString(this)
        .replace("\177", "\\u007F");
  }

  /** Made of nothing that a contract chose. */
  String fileName(ExportFormat format) {
    return "%s-%s-block-%d-%d-holders.%s"
        .formatted(network, token, height, count, format)
        .replaceAll("[^A-Za-z0-9._-]", "_");
  }
}
