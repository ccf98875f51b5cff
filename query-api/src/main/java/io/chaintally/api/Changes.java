package io.chaintally.api;

import com.google.common.collect.Lists;
import io.chaintally.schemas.Lookup;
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

  private static final Finder.Source SOURCE =
      new Finder.Source(
          "_changes_at",
          "height, time, token, delta_sign, delta_size, balance, correction",
          "sequence AS ordinal, token AS label",
          true);

  private Changes() {}

  static Envelope list(Reading reading, Parameters request) {
    String address = request.address();
    String only = request.token();
    long height = reading.indexedHeight();
    // The index also has the transfers that changed no balance.
    Finder finder =
        new Finder(SOURCE, Lookup.HOLDER, address)
            .sift("address = {address:String}")
            .bind("address", address);
    if (only != null) {
      Tokens.at(reading, only, height).requireBalances("history");
      finder.entries("detail = {token:String}").bind("token", only);
    }
    Window<Row> page = finder.page(reading, request, Slice.newest(request.limit()));
    return page.answer(reading, Lists.transform(page.items(), Changes::change));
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
