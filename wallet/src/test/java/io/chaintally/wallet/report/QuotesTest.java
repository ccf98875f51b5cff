package io.chaintally.wallet.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.prices.Pair;
import io.chaintally.simnode.kraken.KrakenNode;
import io.chaintally.simnode.kraken.Market;
import io.chaintally.wallet.book.Book;
import io.chaintally.wallet.ledger.Asset;
import io.chaintally.wallet.ledger.Findings;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QuotesTest {
  private static final Asset COIN = new Asset("native", "BTC", 8);

  @Test
  void krakensDaysAreAskedOnceAndOnlyForTheChosenAsset(@TempDir Path folder) {
    LocalDate today = LocalDate.now(ZoneOffset.UTC);
    LocalDate recent = today.minusDays(30);
    LocalDate old = today.minusDays(800);
    Market market = new Market("XBTEUR", 1, today.minusDays(900), day -> 3);
    Findings findings = new Findings();
    try (Book book = new Book(folder.resolve("book"));
        KrakenNode kraken = new KrakenNode(today, market)) {
      book.settings()
          .set(
              Quote.setting("n", "EUR", "native"),
              Quote.ofKraken(Pair.parse("XBT/EUR"), kraken.url()));
      Supplier<Quotes> command = () -> new Quotes(book, "n", "EUR", true, findings, remark -> {});
      LocalDate unlisted = today.minusDays(1000);
      command.get().expect("native", Set.of(recent, old, unlisted));
      int requests = kraken.requests();

      Quotes later = command.get();

      assertThat(later.of(COIN, recent).orElseThrow())
          .isEqualByComparingTo(market.candleMean(recent));
      assertThat(later.of(COIN, old).orElseThrow())
          .isCloseTo(market.exactMean(old), org.assertj.core.data.Percentage.withPercentage(1e-8));
      assertThat(later.of(COIN, unlisted)).isEmpty();
      assertThat(later.of(new Asset("0xcopy", "BTC", 8), recent)).isEmpty();
      assertThat(kraken.requests()).isEqualTo(requests);
      assertThat(findings.isComplete()).isTrue();

      kraken.answerInstead(1, KrakenNode.error("EQuery:Unknown asset pair"));
      assertThat(later.of(COIN, old.minusDays(1))).isEmpty();
      assertThat(findings.gaps()).singleElement().asString().contains("prices of XBT/EUR");
    }
  }
}
