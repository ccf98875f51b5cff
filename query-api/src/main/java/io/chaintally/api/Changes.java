package io.chaintally.api;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How one address's balances changed, newest first. */
final class Changes {
  record Change(
      long height,
      String time,
      String token,
      @Nullable String delta,
      @Nullable String balance,
      boolean correction) {}

  private static final String SQL =
      """
      SELECT height, sequence, time, token, delta_sign, delta_size, balance, correction
      FROM _changes_at(position = {position:UInt64})
      WHERE token IN (SELECT token FROM %s) AND address = {address:String}
      """
          .formatted(Holdings.EVER_MOVED);

  private Changes() {}

  static Envelope list(Reading reading, Parameters request) {
    String address = request.address();
    String only = request.token();
    long height = reading.indexedHeight();
    if (only != null) {
      Tokens.at(reading, only, height).requireBalances("history");
    }
    Page page =
        Page.of(
            reading,
            request,
            SQL,
            Map.of("address", address, "token", Strings.nullToEmpty(only)),
            Page.Key.descending("sequence"),
            Page.Key.text("token"));
    return page.answer(reading, Lists.transform(page.rows(), Changes::change));
  }

  private static Change change(Row row) {
    String size = row.amount("delta_size");
    return new Change(
        row.number("height"),
        row.time("time").toString(),
        row.text("token"),
        size != null && row.number("delta_sign") < 0 ? "-" + size : size,
        row.amount("balance"),
        row.flag("correction"));
  }
}
