package io.chaintally.prices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chaintally.ingest.rpc.Provider;
import io.chaintally.prices.kraken.Kraken;
import io.chaintally.schemas.Failure;
import io.chaintally.simnode.kraken.KrakenNode;
import io.chaintally.simnode.kraken.Market;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class KrakenTest {
  private static final Pair PAIR = Pair.parse("btc/eur");
  private static final LocalDate TODAY = LocalDate.of(2026, 6, 10);
  private static final LocalDate LISTED = LocalDate.of(2019, 6, 1);
  private static final LocalDate BUSY = LISTED.plusDays(1);
  private static final LocalDate IDLE = LISTED.plusDays(2);
  private static final Market MARKET =
      new Market(
          "XBTEUR",
          1,
          LISTED,
          day -> day.equals(BUSY) ? 2500 : day.equals(IDLE) || day.equals(ago(2)) ? 0 : 10);
  private static final KrakenNode NODE = new KrakenNode(TODAY, MARKET);

  private final Kraken kraken = new Kraken(List.of(new Provider(NODE.url())));

  @AfterEach
  void close() {
    kraken.close();
  }

  @AfterAll
  static void stop() {
    NODE.close();
  }

  @Test
  void recentDaysTakeOneRequestAndOnlyFinishedDaysWithTradesHaveAPrice() {
    int before = NODE.requests();

    PriceSeries series = kraken.fetch(PAIR, ago(719).datesUntil(TODAY.plusDays(2)).toList());

    assertThat(NODE.requests() - before).isEqualTo(1);
    assertThat(series.missing(ago(719), TODAY)).containsExactly(ago(2), TODAY);
    series
        .days()
        .forEach((day, price) -> assertThat(price).isEqualByComparingTo(MARKET.candleMean(day)));
    assertThatThrownBy(() -> series.on(TODAY)).hasMessageContaining("BTC/EUR has no price for");
    assertThat(kraken.latest(PAIR).orElseThrow()).isEqualByComparingTo(MARKET.close(TODAY));
  }

  @Test
  void anOlderDayIsTheMeanOfAllItsTradesAndDaysBeforeTheFirstAreSkipped() {
    List<LocalDate> days =
        new ArrayList<>(LISTED.minusYears(1).datesUntil(IDLE.plusDays(2)).toList());
    days.add(ago(720));
    int before = NODE.requests();

    PriceSeries series = kraken.fetch(PAIR, days);

    assertThat(NODE.requests() - before).isLessThan(10);
    assertThat(series.days()).containsOnlyKeys(LISTED, BUSY, IDLE.plusDays(1), ago(720));
    series.days().forEach((day, price) -> assertThat(price).isEqualByComparingTo(mean(day)));
  }

  @Test
  void aBusyOrFaultyAnswerIsAskedForAgain() {
    NODE.answerInstead(1, KrakenNode.error("EGeneral:Too many requests"));
    NODE.answerInstead(2, "{\"error\":[],\"result\":{\"X\":[[86400,1,1,1,1,1,1,1]]}}");
    NODE.answerInstead(5, KrakenNode.error("EGeneral:Internal error"));
    NODE.answerInstead(6, "{\"error\":[],\"res");

    assertThat(kraken.fetch(PAIR, List.of(BUSY)).on(BUSY)).isEqualByComparingTo(mean(BUSY));
  }

  @Test
  void aPartOfADayIsNoPrice() {
    NODE.answerInstead(3, "{\"error\":[],\"result\":{\"XXBTZEUR\":[],\"last\":\"0\"}}");
    List<LocalDate> kept = new ArrayList<>();

    assertThatThrownBy(
            () ->
                kraken.fetch(
                    PAIR, List.of(BUSY, ago(1)), part -> kept.addAll(part.days().keySet())))
        .hasMessageContaining("break off within " + BUSY);
    assertThat(kept).containsExactly(ago(1));
  }

  @Test
  void tradesWithoutIdsAreRead() {
    NODE.answerInstead(
        2,
        """
        {"error":[],"result":{"XXBTZEUR":[["8000.10000","1.0",1559347203.7998,"s","m",""],
        ["8000.50000","3.0",1559433599.9999,"s","m",""]],"last":"1559433599999900000"}}""");

    assertThat(kraken.fetch(PAIR, List.of(LISTED)).on(LISTED)).isEqualTo("8000.4");
  }

  @Test
  void anUnknownPairIsNamedAndNotAskedForAgain() {
    int before = NODE.requests();

    assertThatThrownBy(() -> kraken.latest(Pair.parse("NONE/EUR")))
        .isInstanceOf(Failure.class)
        .hasMessageStartingWith("Kraken does not trade NONE/EUR");
    assertThat(NODE.requests() - before).isEqualTo(1);
  }

  private static BigDecimal mean(LocalDate day) {
    return MARKET.exactMean(day).round(new MathContext(12));
  }

  private static LocalDate ago(int days) {
    return TODAY.minusDays(days);
  }
}
