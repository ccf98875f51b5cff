package io.chaintally.api.explorer;

import com.google.common.collect.Maps;
import io.chaintally.api.Database;
import io.chaintally.api.Reading;
import io.chaintally.api.Row;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a list shows of its items' metadata. */
final class NftLabels {
  record Label(@Nullable String name, boolean hasImage) {}

  private static final Label NONE = new Label(null, false);

  private static final String SQL =
      """
      SELECT concat(contract, ':', toString(item_id)) AS item, name, image_hash IS NOT NULL AS has_image
      FROM _nft_metadata_now WHERE (contract, item_id) IN (
          SELECT substring(key, 1, 42), toUInt256(substring(key, 44)) FROM (SELECT arrayJoin(%s) AS key))
      """
          .formatted(Database.KEYS);

  private final Map<String, Row> rows;

  /** Reads those of the items with these {@link #key}s. */
  NftLabels(Reading reading, List<String> keys) {
    rows =
        Maps.uniqueIndex(
            reading.database().lookUp("item", Set.copyOf(keys), SQL, Map.of()),
            row -> row.text("item"));
  }

  static String key(String contract, String id) {
    return contract + ":" + id;
  }

  Label of(String contract, String id) {
    Row row = rows.get(key(contract, id));
    return row == null ? NONE : new Label(row.textOrNull("name"), row.flag("has_image"));
  }
}
