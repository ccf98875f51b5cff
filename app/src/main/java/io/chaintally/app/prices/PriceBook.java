package io.chaintally.app.prices;

import static java.util.Objects.requireNonNull;

import com.clickhouse.client.api.Client;
import com.google.common.util.concurrent.Futures;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.avro.Price;
import io.chaintally.prices.Pair;
import io.chaintally.prices.PriceSeries;
import io.chaintally.prices.StoredPrices;
import io.chaintally.prices.kraken.Kraken;
import io.chaintally.schemas.AvroSerde;
import io.chaintally.schemas.Failure;
import io.chaintally.schemas.Topic;
import io.chaintally.schemas.TopicCreator;
import io.chaintally.schemas.Topics;
import io.chaintally.sink.Migrations;
import io.chaintally.sink.PriceSink;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Adds to the stored prices. All writers share one transactional id, so one that has compared its
 * prices with the stored ones can commit only if no other has come since.
 */
public final class PriceBook implements AutoCloseable {
  /** Where prices come from. */
  public enum Source {
    KRAKEN,
    FILE,
    CONSTANT
  }

  /** How many days were new, had another price before, and had the same. */
  public record Outcome(int added, int corrected, int unchanged) {}

  private static final Retry WHEN_OVERTAKEN =
      Retry.of(
          "prices",
          RetryConfig.custom()
              .maxAttempts(8)
              .retryExceptions(KafkaException.class)
              .ignoreExceptions(TimeoutException.class, InterruptException.class)
              .intervalFunction(
                  IntervalFunction.ofExponentialRandomBackoff(Duration.ofMillis(200), 1.5, 0.9))
              .build());

  private final Topics topics;
  private final StoredPrices stored;
  private final PriceSink sink;

  /**
   * Makes the table and the topic if they are missing.
   *
   * @param topics those of {@link Topics#KEPT}
   */
  public PriceBook(Topics topics, Client clickHouse)
      throws ExecutionException, InterruptedException {
    Migrations.applyKept(clickHouse);
    TopicCreator.create(topics, List.of(Topic.PRICES));
    this.topics = topics;
    stored = new StoredPrices(clickHouse);
    sink = new PriceSink(topics, clickHouse);
  }

  /**
   * Stores all the days or none. They can be read when this returns.
   *
   * @param reason why stored prices may be corrected. Without one, a different price is a failure
   */
  @CanIgnoreReturnValue
  public Outcome add(PriceSeries series, Source source, @Nullable String reason) {
    return WHEN_OVERTAKEN.executeSupplier(() -> tryToAdd(series, source, reason));
  }

  /** Asks for the days that have no price yet, and stores each part as it arrives. */
  public void fetch(
      Kraken kraken, Pair pair, LocalDate first, LocalDate last, Consumer<PriceSeries> progress) {
    kraken.fetch(
        pair,
        missing(pair, first, last),
        part -> {
          add(part, Source.KRAKEN, null);
          progress.accept(part);
        });
  }

  public List<LocalDate> missing(Pair pair, LocalDate first, LocalDate last) {
    // A writer may have stopped between the topic and the table.
    sink.catchUp(0);
    return stored.read(pair).missing(first, last);
  }

  @Override
  public void close() {
    sink.close();
  }

  private Outcome tryToAdd(PriceSeries series, Source source, @Nullable String reason) {
    try (KafkaProducer<String, byte[]> producer =
        topics.producer(
            Map.of(ProducerConfig.TRANSACTIONAL_ID_CONFIG, topics.name(Topic.PRICES)))) {
      producer.initTransactions();
      sink.catchUp(0);
      List<Price> news = news(series, source, reason);
      if (!news.isEmpty()) {
        sink.catchUp(publish(producer, news) + 1);
      }
      int corrected = (int) news.stream().filter(price -> price.getRevision() > 0).count();
      return new Outcome(news.size() - corrected, corrected, series.days().size() - news.size());
    }
  }

  /** Returns the last offset. */
  private long publish(KafkaProducer<String, byte[]> producer, List<Price> prices) {
    AvroSerde<Price> serde = topics.serde(Topic.PRICES);
    List<Future<RecordMetadata>> sent = new ArrayList<>();
    producer.beginTransaction();
    for (Price price : prices) {
      sent.add(
          producer.send(
              new ProducerRecord<>(
                  topics.name(Topic.PRICES), PriceSink.keyOf(price), serde.encode(price))));
    }
    producer.commitTransaction();
    return requireNonNull(Futures.getUnchecked(sent.get(sent.size() - 1))).offset();
  }

  private List<Price> news(PriceSeries series, Source source, @Nullable String reason) {
    Pair pair = series.pair();
    Map<LocalDate, StoredPrices.Day> days = stored.days(pair);
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    List<Price> news = new ArrayList<>();
    for (Map.Entry<LocalDate, BigDecimal> day : series.days().entrySet()) {
      StoredPrices.Day old = days.get(day.getKey());
      if (old != null && old.price().compareTo(day.getValue()) == 0) {
        continue;
      }
      if (old != null && reason == null) {
        throw new Failure(
            "%s has the price %s on %s, not %s, so nothing was stored"
                .formatted(
                    pair,
                    old.price().toPlainString(),
                    day.getKey(),
                    day.getValue().toPlainString()),
            "Leave out the days that are stored, or correct them with --correct REASON");
      }
      news.add(
          new Price(
              pair.asset(),
              pair.currency(),
              day.getKey().toString(),
              old == null ? 0 : old.revision() + 1,
              day.getValue().toPlainString(),
              source.name().toLowerCase(Locale.ROOT),
              old == null || reason == null ? "" : reason,
              now));
    }
    return news;
  }
}
