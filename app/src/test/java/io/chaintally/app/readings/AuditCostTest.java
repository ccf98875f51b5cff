package io.chaintally.app.readings;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import com.google.common.collect.ImmutableTable;
import com.google.common.collect.Maps;
import com.google.common.collect.Table;
import io.chaintally.avro.Audit;
import io.chaintally.avro.Coverage;
import io.chaintally.avro.Token;
import io.chaintally.ingest.Listing;
import io.chaintally.ingest.evm.BalanceReader;
import io.chaintally.ingest.evm.Suspects;
import io.chaintally.ingest.evm.audit.EvmAuditor;
import io.chaintally.ingest.evm.audit.Pace;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.simnode.RpcError;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.NodeOptions;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The auditor on a clock of its own, over a made-up index in which each look takes 50 ms. */
class AuditCostTest {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration LOOK = Duration.ofMillis(50);

  private final Relay node = new Relay(new EvmChain(ChainConfig.small(1)), NodeOptions.defaults());
  private final RpcClient rpc = node.client();
  private final MadeUpIndex index = new MadeUpIndex();
  private final List<Audit> audits = new ArrayList<>();
  private Duration now = Duration.ZERO;
  private long height;
  private int looks;
  private boolean indexIsDown;

  AuditCostTest() {
    // No Multicall3, and every balance is 1.
    node.override(
        call -> call.param(0).toString().contains("0xca11") ? "0x" : "0x%064x".formatted(1));
  }

  @AfterEach
  void stop() {
    rpc.close();
    node.close();
  }

  @Test
  void itKeepsToItsCallsAndFallsSilentOnceEveryTokenIsChecked() {
    index.add(450, Coverage.partial, 1);
    EvmAuditor auditor = auditor(Pace.HOSTED);

    run(auditor, Duration.ofSeconds(10), false, true);
    assertThat(node.readings()).isBetween(100, 10 * 20 + 5);
    assertThat(auditor.isSettled()).isFalse();

    run(auditor, Duration.ofMinutes(1), false, true);
    assertThat(auditor.isSettled()).isTrue();
    assertThat(index.sampled).isEqualTo(index.tokens.keySet());
    List<Integer> before = List.of(looks, node.readings());
    run(auditor, Duration.ofMinutes(10), false, true);
    assertThat(List.of(looks, node.readings())).isEqualTo(before);
  }

  @Test
  void moreTokensThanItCanKeepAreAllChecked() {
    index.add(21_000, Coverage.partial, 0);
    EvmAuditor auditor = auditor(new Pace(1000, 200, 500, Duration.ofMillis(100)));

    run(auditor, Duration.ofMinutes(1), false, true);

    assertThat(auditor.isSettled()).isTrue();
    assertThat(index.sampled).isEqualTo(index.tokens.keySet());
  }

  @Test
  void aSweepReadsEveryHolderInBoundedSteps() {
    index.add(1, Coverage.unreliable, 250);
    EvmAuditor auditor = auditor(Pace.HOSTED);

    run(auditor, Duration.ofMinutes(1), false, true);

    assertThat(auditor.isSettled()).isTrue();
    assertThat(audits).map(audit -> audit.getReadings().size()).containsExactly(1, 100, 100, 50);
  }

  @Test
  void aBackfillLosesAFiftiethOfItsTime() {
    index.add(2_000, Coverage.partial, 0);

    run(auditor(Pace.LOCAL), Duration.ofMinutes(2), true, false);

    assertThat(LOOK.multipliedBy(looks)).isBetween(Duration.ofSeconds(1), now.dividedBy(50));
  }

  @Test
  void onALiveChainATokenIsCheckedAtGrowingIntervals() {
    index.add(1, Coverage.partial, 1);

    run(auditor(new Pace(20, 5, 100, Duration.ofHours(1))), Duration.ofSeconds(100), true, true);

    // After 0, 1, 3, 7, 15, 31 and 63 seconds.
    assertThat(node.readings()).isEqualTo(7);
  }

  @Test
  void aNodeWithoutStateIsAskedEverLessOftenAndNobodyWaitsForIt() {
    index.add(1, Coverage.partial, 1);
    node.override(
        call -> {
          throw RpcError.server("missing trie node");
        });
    EvmAuditor auditor = auditor(Pace.LOCAL);

    run(auditor, Duration.ofMinutes(10), true, true);

    assertThat(node.readings()).isBetween(2, 10);
    assertThat(audits).isEmpty();
    assertThat(auditor.isSettled()).isTrue();
  }

  @Test
  void anIndexThatFailsIsAskedAgainLater() {
    index.add(3, Coverage.partial, 1);
    EvmAuditor auditor = auditor(Pace.LOCAL);
    indexIsDown = true;
    run(auditor, Duration.ofSeconds(10), false, true);
    assertThat(looks).isEqualTo(4);
    assertThat(auditor.isSettled()).isFalse();

    indexIsDown = false;
    run(auditor, Duration.ofSeconds(10), false, true);

    assertThat(index.sampled).hasSize(3);
    assertThat(auditor.isSettled()).isTrue();
  }

  private EvmAuditor auditor(Pace pace) {
    Listing.Source source =
        () -> {
          looks++;
          now = now.plus(LOOK);
          if (indexIsDown) {
            throw new IllegalStateException("ClickHouse is down");
          }
          return index;
        };
    Ticker ticker =
        new Ticker() {
          @Override
          public long read() {
            return now.toNanos();
          }
        };
    return new EvmAuditor(new BalanceReader(rpc), source, new Suspects(), pace, ticker);
  }

  private void run(EvmAuditor auditor, Duration length, boolean mining, boolean caughtUp) {
    for (Duration end = now.plus(length); now.compareTo(end) < 0; now = now.plus(POLL)) {
      height += mining ? 1 : 0;
      Audit audit = auditor.audit(height, index.hash(), caughtUp);
      if (audit != null) {
        audits.add(audit);
      }
    }
  }

  /** Tokens that never move, each with the same holders, whose balances are not known. */
  private final class MadeUpIndex implements Listing {
    final NavigableMap<String, Token> tokens = new TreeMap<>();
    final NavigableSet<String> holders = new TreeSet<>();
    final Set<String> sampled = new HashSet<>();

    void add(int count, Coverage coverage, int holderCount) {
      for (int i = 1; i <= count; i++) {
        String id = "0x%040x".formatted(i);
        tokens.put(id, new Token(id, "erc20", 18, coverage, BigInteger.ZERO, holderCount));
      }
      for (int i = 1; i <= holderCount; i++) {
        holders.add("0x%040x".formatted(i));
      }
    }

    @Override
    public long sequence() {
      return height;
    }

    @Override
    public long height() {
      return height;
    }

    @Override
    public String hash() {
      return "0x%064x".formatted(height);
    }

    @Override
    public List<Token> movedAfter(long sequence, int limit) {
      return List.of();
    }

    @Override
    public List<Token> tokensAfter(String id, int limit) {
      return tokens.tailMap(id, false).values().stream().limit(limit).toList();
    }

    @Override
    public List<Token> tokens(Collection<String> ids) {
      return ids.stream().map(tokens::get).toList();
    }

    @Override
    public Map<String, Sample> samples(List<Token> asked, String fromAddress) {
      List<String> ids = asked.stream().map(Token::id).toList();
      sampled.addAll(ids);
      return holders.isEmpty()
          ? Map.of()
          : Maps.toMap(ids, id -> new Sample(Collections.singleton(holders.first()), false));
    }

    @Override
    public Page holdersAfter(String token, String address, boolean onlyUnknown, int limit) {
      List<String> page = holders.tailSet(address, false).stream().limit(limit).toList();
      return new Page(page, page.size() < limit);
    }

    @Override
    public Table<String, String, BigInteger> balances(Set<String> ids, Set<String> addresses) {
      return ImmutableTable.of();
    }

    @Override
    public BigInteger burnt(String token) {
      return BigInteger.ZERO;
    }
  }
}
