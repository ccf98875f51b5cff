package io.chaintally.sink;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import io.chaintally.avro.NftAttribute;
import io.chaintally.avro.NftContent;
import io.chaintally.avro.NftImage;
import io.chaintally.avro.NftMetadata;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * NFT metadata in ClickHouse. The highest revision of an item wins, however late a record comes.
 */
record NftTables(Database database) {
  static final String METADATA = "_nft_metadata";
  static final ImmutableList<String> TABLES =
      ImmutableList.of(METADATA, "_nft_images", "_nft_refreshes");

  /** In the writing thread, since a new image is stored before the row that names it. */
  void purgeImages() {
    database.deleteAny(
        "_nft_images",
        "cityHash64(hash) NOT IN (SELECT cityHash64(assumeNotNull(image_hash)) FROM _nft_metadata FINAL)");
  }

  void write(Iterable<NftMetadata> items, Epoch epoch) {

    Rows images = new Rows("_nft_images", "hash, type, data");
    Rows rows =
        new Rows(
            METADATA,
            "contract, item_id, revision, epoch, sequence, position, standard, state, uri, error, "
                + "attempts, next_attempt_at, needs_outside, name, description, image, image_hash, "
                + "fetched_at, trait_types, trait_values");
    for (NftMetadata item : items) {
      if (item.getEpoch() == epoch.number()) {
        add(item, rows, images);
      }
    }
    // First, so that no row names an image that cannot be read yet.
    database.insert(images);
    database.insert(rows);
  }

  private static void add(NftMetadata item, Rows rows, Rows images) {
    rows.string(item.getContract())
        .uint256(new BigInteger(item.getItemId()))
        .int64(item.getRevision())
        .int32(item.getEpoch())
        .int64(item.getSequence())
        .int64(item.getPosition())
        .string(item.getStandard())
        .string(item.getState().name())
        .nullableString(item.getUri())
        .nullableString(item.getError())
        .int32(item.getAttempts())
        .nullableInt64(millis(item.getNextAttemptAt()))
        .bool(item.getNeedsOutside());
    NftContent content =
        requireNonNullElse(
            item.getContent(), new NftContent(null, null, null, List.of(), null, ""));
    rows.nullableString(content.getName())
        .nullableString(content.getDescription())
        .nullableString(content.getImage())
        .nullableString(content.getImageHash())
        .nullableInt64(millis(Strings.emptyToNull(content.getFetchedAt())));
    List<NftAttribute> attributes = content.getAttributes();
    rows.length(attributes.size());
    attributes.forEach(attribute -> rows.string(attribute.getTraitType()));
    rows.length(attributes.size());
    attributes.forEach(attribute -> rows.string(attribute.getValue()));
    NftImage copy = item.getImageCopy();
    if (copy != null) {
      images
          .string(requireNonNull(content.getImageHash()))
          .string(copy.getType())
          .bytes(copy.getData());
    }
  }

  private static @Nullable Long millis(@Nullable String time) {
    return time == null ? null : Instant.parse(time).toEpochMilli();
  }
}
