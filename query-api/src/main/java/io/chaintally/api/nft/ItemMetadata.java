package io.chaintally.api.nft;

import com.google.common.collect.Streams;
import io.chaintally.api.Envelope;
import io.chaintally.api.Parameters;
import io.chaintally.api.Reading;
import io.chaintally.api.Row;
import io.chaintally.api.explorer.NftItems;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is known of an item's document. All of its text is a stranger's. */
public final class ItemMetadata {
  public record NftAttribute(String traitType, String value) {}

  public record NftMetadata(
      String state,
      @Nullable String uri,
      @Nullable String name,
      @Nullable String description,
      @Nullable String image,
      boolean hasImage,
      List<NftAttribute> attributes,
      @Nullable String error,
      long attempts,
      @Nullable String fetchedAt,
      @Nullable String nextAttemptAt) {}

  private static final NftMetadata UNSEEN =
      new NftMetadata(
          "pending",
          null,
          null,
          null,
          null,
          false,
          List.of(),
          "It is not queued yet. The worker waits during a backfill, and does not run with --nft-metadata none.",
          0,
          null,
          null);

  private ItemMetadata() {}

  static Envelope get(Reading reading, Parameters request) {
    ItemKey item = ItemKey.in(reading, request);
    Row row =
        reading.row("SELECT * FROM _nft_metadata_now WHERE " + ItemKey.MATCHES, item.parameters());
    if (row == null) {
      NftItems.requireIndexed(reading, request);
    }
    return reading.answer(row == null ? UNSEEN : metadata(row));
  }

  private static NftMetadata metadata(Row row) {
    return new NftMetadata(
        row.text("state"),
        row.textOrNull("uri"),
        row.textOrNull("name"),
        row.textOrNull("description"),
        row.textOrNull("image"),
        row.textOrNull("image_hash") != null,
        Streams.zip(
                row.texts("trait_types").stream(),
                row.texts("trait_values").stream(),
                NftAttribute::new)
            .toList(),
        row.textOrNull("error"),
        row.number("attempts"),
        time(row, "fetched_at"),
        time(row, "next_attempt_at"));
  }

  private static @Nullable String time(Row row, String column) {
    return row.record().hasValue(column) ? row.time(column).toString() : null;
  }
}
