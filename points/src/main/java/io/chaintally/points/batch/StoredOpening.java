package io.chaintally.points.batch;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import io.chaintally.points.Holding;
import io.chaintally.points.Opening;
import io.chaintally.points.Referred;
import io.chaintally.points.sql.RowReader;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a published batch left for the next. */
record StoredOpening(BatchStore store, Attempt attempt) implements Opening {
  @Override
  public long time() {
    return attempt.until();
  }

  @Override
  public @Nullable Carried holdings(String source) {
    return attempt.batch().sources().stream()
        .filter(state -> state.name().equals(source))
        .findFirst()
        .map(state -> new Rows(source, requireNonNull(state.addresses())))
        .orElse(null);
  }

  @Override
  public Map<Referred, BigDecimal> referrals() {
    Map<Referred, BigDecimal> referrals = new HashMap<>();
    try (RowReader rows =
        store.read("referrer, level, account, points", "referrals", attempt, "", Map.of())) {
      while (rows.hasRow()) {
        referrals.put(new Referred(rows.text(), (int) rows.int64(), rows.text()), rows.decimal());
      }
    }
    BatchStore.requireAll(referrals.size(), attempt.referrals(), attempt);
    return referrals;
  }

  private final class Rows implements Carried {
    private final RowReader rows;
    private final long stored;
    private long found;
    private @Nullable String address;

    Rows(String source, long stored) {
      this.stored = stored;
      rows =
          store.read(
              "address, balance, account, held, base, boost",
              "holdings",
              attempt,
              "AND source = {source:String} ORDER BY source, address, account",
              Map.of("source", source));
      address = rows.hasRow() ? rows.text() : null;
    }

    @Override
    public @Nullable Holding next() {
      String own = address;
      if (own == null) {
        BatchStore.requireAll(found, stored, attempt);
        return null;
      }
      BigDecimal balance = ZERO;
      List<Holding.Earning> earnings = new ArrayList<>();
      for (; own.equals(address); address = rows.hasRow() ? rows.text() : null) {
        balance = rows.packed();
        String account = rows.text();
        Holding.Earning earning =
            new Holding.Earning(
                account.isEmpty() ? own : account, rows.packed(), rows.packed(), rows.packed());
        // A holding that has not earned still has a row.
        if (earning.held().signum() > 0) {
          earnings.add(earning);
        }
      }
      found++;
      return new Holding(own, balance, earnings);
    }

    @Override
    public void close() {
      rows.close();
    }
  }
}
