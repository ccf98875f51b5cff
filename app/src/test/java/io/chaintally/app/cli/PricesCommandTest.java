package io.chaintally.app.cli;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import com.clickhouse.client.api.Client;
import io.chaintally.api.Host;
import io.chaintally.api.server.ApiServer;
import io.chaintally.api.server.ApiSettings;
import io.chaintally.app.BackupFile;
import io.chaintally.app.embedded.Ports;
import io.chaintally.app.embedded.Services;
import io.chaintally.app.prices.PriceUpdater;
import io.chaintally.app.testing.Chaintally.Outcome;
import io.chaintally.app.testing.KeptData;
import io.chaintally.app.testing.Stack;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.prices.Pair;
import io.chaintally.prices.PriceSeries;
import io.chaintally.prices.StoredPrices;
import io.chaintally.schemas.Failure;
import io.chaintally.simnode.kraken.KrakenNode;
import io.chaintally.simnode.kraken.Market;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PricesCommandTest {
  private static final Services SERVICES = Stack.platform().services();
  private static final Client CLICKHOUSE = SERVICES.writer().connect();
  private static final ApiServer API =
      new ApiServer(
          SERVICES.reader().connect(),
          List::of,
          Duration.ofMinutes(2),
          Host.idle(),
          ApiSettings.DEFAULT);
  private static final String API_URL = "http://127.0.0.1:" + API.start(Ports.LOOPBACK, 0);
  private static final String TINY = "0.000000000000000000000000000001";
  private static final String LARGE = "999999999999999999.000000000000000001";

  @TempDir Path folder;

  @BeforeAll
  static void makeTheTopic() throws Exception {
    KeptData.storePrice("FIRST/USD", "2026-01-01", "1");
  }

  @AfterAll
  static void close() {
    API.close();
    CLICKHOUSE.close();
  }

  @Test
  void aPriceIsExactAndChangesOnlyWithAReason() throws Exception {
    Path file = folder.resolve("prices.csv");
    Files.writeString(file, "day,price\n2026-01-01,%s\n2026-01-03,%s".formatted(TINY, LARGE));
    assertThat(store("prices", "import", "blocks/usd", file).out())
        .contains("2 new", "BLOCKS/USD has no price for 2026-01-02.");

    Outcome refused =
        store("prices", "set", "blocks/usd", 2, "--from=2026-01-02", "--to=2026-01-03");

    assertThat(refused.err()).contains("has the price " + LARGE + " on 2026-01-03, not 2");
    assertThat(ask("show", "blocks/usd", "--to=2026-01-04"))
        .isEqualTo(
            """
            day,price,source,revision
            2026-01-01,%s,file,0
            2026-01-02,,,
            2026-01-03,%s,file,0
            2026-01-04,,,
            """
                .formatted(TINY, LARGE));
    assertThat(ask("list")).contains("BLOCKS,USD,2026-01-01,2026-01-03,2,1\n");

    store("prices", "set", "blocks/usd", 2, "--from=2026-01-03", "--correct=a slip");

    assertThat(ask("show", "blocks/usd", "--from=2026-01-03")).endsWith("03,2,constant,1\n");
    String history =
        "SELECT concat(price, ' ', reason) FROM kept.price_history WHERE asset = 'BLOCKS' ORDER BY day, revision";
    assertThat(CLICKHOUSE.queryAll(history))
        .map(row -> row.getString(1))
        .containsExactly(TINY + " ", LARGE + " ", "2 a slip");
  }

  @Test
  void ofWritersThatRaceWithDifferentPricesOneWins() throws Exception {
    List<Callable<Optional<String>>> writers =
        Stream.of("1", "2", "3")
            .<Callable<Optional<String>>>map(
                price ->
                    () -> {
                      try {
                        KeptData.storePrice("RACED/USD", "2026-01-01", price);
                        return Optional.of(price);
                      } catch (Failure refused) {
                        return Optional.empty();
                      }
                    })
            .toList();
    ExecutorService threads = Executors.newFixedThreadPool(writers.size());
    List<BigDecimal> accepted = new ArrayList<>();
    for (Future<Optional<String>> writer : threads.invokeAll(writers)) {
      writer.get().map(BigDecimal::new).ifPresent(accepted::add);
    }
    threads.shutdown();

    assertThat(stored("RACED/USD").days().values()).containsExactlyElementsOf(accepted);
  }

  @Test
  void krakenIsAskedOnlyForWhatIsMissingAndOnePairsFaultStopsNoOther() throws Exception {
    LocalDate today = LocalDate.of(2026, 3, 10);
    Market market = Market.of("SIMEUR");
    try (KrakenNode kraken = new KrakenNode(today, market)) {
      KeptData.storePrice("SIM/EUR", "2026-03-02", "7");
      Object[] fetch = {
        "prices",
        "fetch",
        "sim/eur",
        "--from=2026-03-01",
        "--to=2026-03-05",
        "--kraken-url",
        kraken.url()
      };
      assertThat(store(fetch).out()).contains("stored 2026-03-01, 2026-03-03 to 2026-03-05.");
      assertThat(store(fetch).out()).contains("a price for every day");
      assertThat(kraken.requests()).isEqualTo(1);

      PriceUpdater updater =
          new PriceUpdater(
              SERVICES,
              new PriceUpdater.Settings(
                  List.of(new Provider(kraken.url())),
                  List.of(Pair.parse("NONE/EUR"), Pair.parse("SIM/EUR")),
                  LocalDate.of(2026, 3, 1)),
              Clock.fixed(today.atStartOfDay(UTC).toInstant(), UTC));
      // Kraken's day has not ended yet, as when our clock is ahead.
      kraken.setToday(today.minusDays(1));
      assertThat(updater.fetchWhatIsDue()).contains("does not trade NONE/EUR");
      assertThat(stored("SIM/EUR").days().lastKey()).isEqualTo(today.minusDays(2));
      kraken.setToday(today);
      assertThat(updater.fetchWhatIsDue()).contains("NONE/EUR");
    }
    assertThat(stored("SIM/EUR").days())
        .hasSize(9)
        .allSatisfy(
            (day, price) ->
                assertThat(price)
                    .isEqualByComparingTo(
                        day.getDayOfMonth() == 2 ? new BigDecimal(7) : market.candleMean(day)));
  }

  @Test
  void pricesOutliveAResetAndARestoreTakesNoneAway() throws Exception {
    Path backup = folder.resolve("backup.zip");
    assertThat(store("db", "migrate", "--network=priced").status()).isZero();
    KeptData.storePrice("SAVED/USD", "2026-01-01", "1");
    KeptData.storePrice("SAVED/USD", "2026-01-02", "2");
    BackupFile.write(backup, CLICKHOUSE, List.of(), null);
    CLICKHOUSE.queryAll(
        "ALTER TABLE kept._prices DELETE WHERE asset = 'SAVED' SETTINGS mutations_sync = 2");
    CLICKHOUSE.queryAll(
        "INSERT INTO kept._prices VALUES ('SAVED', 'USD', '2026-01-02', 0, '5', 'file', '', 0)");

    assertThat(store("db", "restore", backup).out())
        .contains("_prices: rows added from the backup: 1.", "as they were stored here: 1.");
    assertThat(store("db", "reset", "--network=priced", "--yes").status()).isZero();

    assertThat(stored("SAVED/USD").days()).hasToString("{2026-01-01=1, 2026-01-02=5}");
  }

  private static PriceSeries stored(String pair) {
    return new StoredPrices(CLICKHOUSE).read(Pair.parse(pair));
  }

  private static Outcome store(Object... words) {
    return InProcess.run(Stream.concat(Stream.of(words), Stack.options().stream()).toList());
  }

  private static String ask(String... words) {
    List<String> all = new ArrayList<>(List.of("prices"));
    all.addAll(List.of(words));
    all.addAll(List.of("--api", API_URL, "--format=csv"));
    Outcome outcome = InProcess.run(all);
    assertThat(outcome.err()).isEmpty();
    return outcome.out();
  }
}
