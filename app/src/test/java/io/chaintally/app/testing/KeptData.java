package io.chaintally.app.testing;

import com.clickhouse.client.api.Client;
import io.chaintally.app.embedded.Services;
import io.chaintally.app.prices.PriceBook;
import io.chaintally.prices.Pair;
import io.chaintally.prices.PriceSeries;
import io.chaintally.schemas.Topics;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Map;

/** Writes to the kept tables, which all tests share: each test needs pairs of its own. */
public final class KeptData {
  private KeptData() {}

  public static void storePrice(String pair, String day, String price) throws Exception {
    store(PriceSeries.of(Pair.parse(pair), Map.of(LocalDate.parse(day), new BigDecimal(price))));
  }

  public static void store(PriceSeries series) throws Exception {
    Services services = Stack.platform().services();
    try (Client clickHouse = services.writer().connect();
        PriceBook book = new PriceBook(services.topics(Topics.KEPT, 1), clickHouse)) {
      book.add(series, PriceBook.Source.FILE, null);
    }
  }
}
