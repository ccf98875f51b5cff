package io.chaintally.app.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import io.chaintally.app.DataFolder;
import io.chaintally.prices.Pair;
import io.chaintally.prices.PriceSeries;
import io.chaintally.schemas.Failure;
import io.chaintally.wallet.book.Shelf;
import io.chaintally.wallet.index.IndexApi;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An index for one command. It is opened only if the cache is not enough. */
final class WalletIndex implements AutoCloseable {
  private static final Shelf.Kind<Sole> SOLE = new Shelf.Kind<>("network", Sole.class);

  /** The network that was taken when none was named. */
  record Sole(String network, long askedMillis) {}

  private final WalletPlace place;
  private final boolean offline;
  private @Nullable Session session;

  WalletIndex(WalletPlace place, boolean offline) {
    this.place = place;
    this.offline = offline;
  }

  String soleNetwork(Shelf cache) {
    Sole last = cache.get(SOLE, place.source()).orElse(null);
    if (last != null && (offline || isUnchangedSince(Instant.ofEpochMilli(last.askedMillis())))) {
      return last.network();
    }
    String network = AskCommand.sole(session().networks().keySet());
    cache.put(SOLE, Map.of(place.source(), new Sole(network, System.currentTimeMillis())));
    return network;
  }

  IndexApi of(String network) {
    return new IndexApi() {
      @Override
      public JsonNode get(Map<String, ?> parameters, String... path) {
        return session().get(Lists.asList(network, path), parameters);
      }

      @Override
      public boolean isUnchangedSince(Instant moment) {
        return WalletIndex.this.isUnchangedSince(moment);
      }
    };
  }

  PriceSeries prices(Pair pair) {
    Map<LocalDate, BigDecimal> days = new HashMap<>();
    for (JsonNode row :
        session().get(List.of("prices", pair.asset(), pair.currency()), Map.of()).path("data")) {
      if (row.hasNonNull("price")) {
        days.put(
            LocalDate.parse(row.path("day").asText()), new BigDecimal(row.path("price").asText()));
      }
    }
    return PriceSeries.of(pair, days);
  }

  @Override
  public synchronized void close() throws IOException {
    if (session != null) {
      session.close();
    }
  }

  private boolean isUnchangedSince(Instant moment) {
    return place.api() == null && DataFolder.isIdleSince(folder(), moment);
  }

  private Path folder() {
    return Path.of(requireNonNull(place.data()));
  }

  private synchronized Session session() {
    if (offline) {
      throw new Failure("This needs an answer of the index", "Leave out --offline");
    }
    try {
      if (session == null) {
        session = place.api() != null ? Session.toUrl(place.api()) : Session.toFolder(folder());
      }
      return session;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure("Stopped.");
    }
  }
}
