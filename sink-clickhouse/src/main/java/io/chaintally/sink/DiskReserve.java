package io.chaintally.sink;

import com.google.common.base.Suppliers;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells when ClickHouse's disk is too full to go on. The stages before the sink then wait too. */
final class DiskReserve {
  private static final Duration REFRESH = Duration.ofSeconds(2);
  static final String FREE =
      """
      SELECT min(free_space) FROM system.disks WHERE name IN (
          SELECT arrayJoin(disks) FROM system.storage_policies WHERE policy_name = 'default')
      """;

  private final long reserve;
  private final Supplier<Long> free;

  DiskReserve(Database database, long reserve) {
    this.reserve = reserve;
    free = Suppliers.memoizeWithExpiration(() -> database.query(FREE).get(0).getLong(1), REFRESH);
  }

  /** Null while there is room. */
  @Nullable String shortage() {
    long left = reserve == 0 ? 0 : free.get();
    return left >= reserve
        ? null
        : String.format(
            Locale.ROOT,
            "Indexing is paused: ClickHouse's disk has %.1f GiB free, less than the reserve of %.1f. Free some space, or lower --disk-reserve.",
            left / 0x1p30,
            reserve / 0x1p30);
  }
}
