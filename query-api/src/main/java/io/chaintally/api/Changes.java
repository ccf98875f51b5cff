package io.chaintally.api;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.chaintally.schemas.Lookup;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How one address's balances changed, newest first. */
public final class Changes {
  public record Change(
      long height,
      String time,
      String token,
      @Nullable String symbol,
      @Nullable Long decimals,
      @Nullable String delta,
      @Nullable String balance,
      boolean correction) {}

  private static final Finder.Source SOURCE =
      new Finder.Source(
          "_changes",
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
            .entries("tag != " + Lookup.NAMED)
            .sift("address = {address:String}")
            .oneRowForEachEntry()
            .bind("address", address);
    if (only != null) {
      Tokens.at(reading, only, height).requireBalances("history");
      finder.entries("detail = {token:String}").bind("token", only);
    }
    Window<Row> page = finder.page(reading, request, Slice.newest(request.limit()));
    Map<String, TokenInfo> tokens =
        Tokens.find(
            reading, page.items().stream().map(row -> row.text("token")).distinct().toList());
    return page.answer(
        reading,
        Lists.transform(
            page.items(), row -> change(row, requireNonNull(tokens.get(row.text("token"))))));
  }

  private static Change change(Row row, TokenInfo token) {
    String size = row.amount("delta_size");
    return new Change(
        row.number("height"),
        row.time("time").toString(),
        token.id(),
        token.symbol(),
        token.decimals(),
        size != null && row.number("delta_sign") < 0 ? "-" + size : size,
        row.amount("balance"),
        row.flag("correction"));
  }
}
