package io.chaintally.app.kept;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.clickhouse.client.api.Client;
import io.chaintally.app.testing.Stack;
import io.chaintally.points.roster.Entry;
import io.chaintally.points.roster.Refusal;
import io.chaintally.points.roster.Roster;
import io.chaintally.points.roster.RosterBook;
import io.chaintally.sink.KeptTables;
import io.chaintally.sink.Migrations;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class RosterBookTest {
  private static final Instant JANUARY = Instant.parse("2026-01-01T00:00:00Z");
  private static final Instant MARCH = Instant.parse("2026-03-01T00:00:00Z");
  private static final Client CLICKHOUSE = Stack.platform().services().writer().connect();

  private final String programme = UUID.randomUUID().toString();
  private final RosterBook book = another();

  @BeforeAll
  static void migrate() {
    Migrations.applyKept(CLICKHOUSE);
  }

  @AfterAll
  static void close() {
    CLICKHOUSE.close();
  }

  @Test
  void aRefusedEntryTakesTheOthersWithIt() {
    book.add(List.of(referral("b", "a")));
    Roster before = book.read();

    assertThatThrownBy(() -> book.add(List.of(referral("c", "b"), referral("a", "c"))))
        .isInstanceOfSatisfying(Refusal.class, e -> assertThat(e.index()).isEqualTo(1));
    assertThatThrownBy(() -> book.add(List.of(Entry.kyc("a", Instant.now().plusSeconds(3600)))))
        .hasMessageContaining("in the future");

    assertThat(book.read()).isEqualTo(before).isEqualTo(another().read());
  }

  @Test
  void ofWritersThatRaceOnlyThoseWinWhoKeepTheRules() throws Exception {
    int writers = 6;
    ExecutorService threads = Executors.newFixedThreadPool(writers);
    try {
      for (int round = 0; round < 3; round++) {
        String ring = round + "-";
        CyclicBarrier start = new CyclicBarrier(writers);
        // Each book stands for a process. Three would close a ring, and three refer one address.
        List<Callable<Boolean>> attempts =
            IntStream.range(0, writers)
                .mapToObj(
                    i -> i < 3 ? referral(ring + i, ring + (i + 1) % 3) : referral(ring, ring + i))
                .<Callable<Boolean>>map(
                    entry ->
                        () -> {
                          start.await();
                          try {
                            return another().add(List.of(entry)).applied() == 1;
                          } catch (Refusal e) {
                            return false;
                          }
                        })
                .toList();
        int accepted = 0;
        for (Future<Boolean> attempt : threads.invokeAll(attempts)) {
          accepted += attempt.get() ? 1 : 0;
        }

        assertThat(accepted).isEqualTo(3);
        assertThat(book.read().referrals()).hasSize(3 * (round + 1));
      }
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void nothingChangesBeforeAPublishedBatchsEnd() {
    book.add(List.of(Entry.kyc("a", JANUARY)));
    Roster stale = book.read();
    another().add(List.of(referral("b", "a")));
    assertThatThrownBy(() -> book.seal(MARCH, stale)).hasMessageContaining("Run the batch again");
    Roster used = book.read();
    another().add(List.of(Entry.kyc("later", MARCH)));
    book.seal(MARCH, used);

    assertThat(another().add(List.of(referral("b", "a"), referral("c", "a"))))
        .isEqualTo(new RosterBook.Outcome(1, 1, MARCH));
    assertThatThrownBy(() -> book.add(List.of(Entry.referralRemoved("b"))))
        .hasMessageContaining("published up to " + MARCH);
    assertThat(book.of("c").referral()).isEqualTo(new Roster.Referral("a", MARCH));
    assertThat(book.read().before(MARCH)).isEqualTo(used);
  }

  @Test
  void aRestoreBringsBackWhatWasLostAndKeepsWhatCameSince() throws IOException {
    book.add(List.of(referral("b", "a")));
    KeptTables kept = new KeptTables(CLICKHOUSE);
    ByteArrayOutputStream backup = new ByteArrayOutputStream();
    kept.export("_roster", backup);
    CLICKHOUSE.queryAll(
        "ALTER TABLE kept._roster DELETE WHERE programme = {name:String} SETTINGS mutations_sync = 2",
        Map.of("name", programme));
    // The table remembers the token of the change that is lost, as it can after a crash.
    book.add(List.of(referral("a", "b"), referral("c", "a")));

    for (int added : List.of(1, 0)) {
      assertThat(kept.merge("_roster", new ByteArrayInputStream(backup.toByteArray())))
          .isEqualTo(new KeptTables.Merged(added, 0));
      assertThat(book.read().referrals()).containsOnlyKeys("b", "c");
    }
  }

  @Test
  void aLargeImportIsOnePart() {
    book.add(IntStream.range(0, 100_000).mapToObj(i -> referral("x" + (i + 1), "x" + i)).toList());

    String parts =
        "SELECT uniqExact(_part), count() FROM kept._roster WHERE programme = {name:String}";
    assertThat(CLICKHOUSE.queryAll(parts, Map.of("name", programme)).get(0).getValues().values())
        .hasToString("[1, 100000]");
    assertThatThrownBy(() -> book.add(List.of(referral("x0", "x100000"))))
        .hasMessageContaining("cannot refer x0");
  }

  private RosterBook another() {
    return new RosterBook(CLICKHOUSE, programme);
  }

  private static Entry referral(String address, String referrer) {
    return Entry.referral(address, referrer, JANUARY);
  }
}
