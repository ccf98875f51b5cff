package io.chaintally.app.testing;

import com.clickhouse.client.api.Client;
import io.chaintally.api.Json;
import io.chaintally.app.StoredNetwork;
import io.chaintally.app.embedded.Services;
import io.chaintally.app.prices.PriceBook;
import io.chaintally.prices.Pair;
import io.chaintally.prices.PriceSeries;
import io.chaintally.schemas.Topics;
import io.chaintally.sink.Migrations;
import io.chaintally.sink.Store;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Map;

/** Writes to the kept tables, which all tests share: each test needs names of its own. */
public final class KeptData {
  public static final String NETWORK = "rostered";
  public static final String ACCOUNT = "0x" + "d".repeat(40);
  public static final String LINKED = "0x" + "e".repeat(40);

  private KeptData() {}

  /** Writes a programme that is named after the folder, on a network without blocks. */
  public static Path programme(Path folder) throws IOException {
    try (Client clickHouse = Stack.platform().services().writer().connect()) {
      Migrations.apply(clickHouse, NETWORK, false);
      new Store(clickHouse, NETWORK)
          .saveSettings(
              Json.MAPPER.writeValueAsString(new StoredNetwork("evm", 1, null, Map.of())));
    }
    return Files.writeString(
        folder.resolve("programme.yaml"),
        """
        name: %s
        start: 2026-01-01T00:00:00Z
        assets: [{network: %s, token: native, price: 1}]
        referrals: {level1: 0.25}
        links: [{address: "%s", account: "%s"}]
        """
            .formatted(folder.getFileName(), NETWORK, LINKED, ACCOUNT));
  }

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
