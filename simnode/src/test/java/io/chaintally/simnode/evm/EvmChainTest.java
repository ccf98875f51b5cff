package io.chaintally.simnode.evm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class EvmChainTest {
  @Property(tries = 20, seed = "7")
  void transfersExplainTheBalancesOnEveryFork(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 12) int depth,
      @ForAll @IntRange(max = 15) int replacementLength) {
    EvmChain chain = new EvmChain(ChainConfig.small(seed));
    chain.mine(30);
    Ledger orphan = chain.head();
    var orphanBalances = orphan.balances();

    chain.reorganise(depth, replacementLength);

    assertThat(chain.height()).isEqualTo(30 - depth + replacementLength);
    assertThat(chain.at(orphan.hash()).balances()).isEqualTo(orphanBalances);
    for (Ledger ledger : List.of(orphan, chain.head(), chain.at(10))) {
      var balances = ledger.balances();
      balances.forEach((token, holders) -> assertConserved(ledger, token, holders));
      assertThat(ledger.supply(Addresses.WRAPPER))
          .isEqualTo(ledger.balance(Token.NATIVE, Addresses.WRAPPER));
      balances.keySet().removeIf(token -> !explained(ledger, token));
      assertThat(sumOfTransfers(chain, ledger)).isEqualTo(balances);
    }
  }

  @Test
  void aReorganisationReplacesBlocksAndRemembersTheOldOnes() {
    EvmChain chain = new EvmChain(ChainConfig.small(1));
    chain.mine(10);
    String ancestor = chain.at(7).hash();
    String orphan = chain.at(8).hash();

    chain.reorganise(3, 2);

    assertThat(chain.at(8).parentHash()).isEqualTo(ancestor);
    assertThat(chain.hashesAt(8))
        .containsExactly(orphan, chain.at(8).hash())
        .doesNotHaveDuplicates();
    assertThatThrownBy(() -> chain.at(10)).hasMessage("There is no block 10");
    assertThatThrownBy(() -> chain.reorganise(10, 1)).hasMessage("Cannot take back 10 blocks");
  }

  @Test
  void theSmallShapeSoonHasEveryKindOfToken() {
    EvmChain chain = new EvmChain(ChainConfig.small(2));
    chain.mine(8);

    assertThat(chain.head().tokens())
        .extracting(Token::kind)
        .containsAll(EnumSet.range(TokenKind.ERC20, TokenKind.HOSTILE_NAME));
  }

  @Test
  void aChainWithLimitedHistoryForgetsOldBlocks() {
    EvmChain chain = new EvmChain(ChainConfig.demo(3).withHistory(10));
    chain.mine(30);

    assertThat(chain.hashesAt(20)).isEmpty();
    assertThat(chain.at(21).balances()).containsKey(Token.NATIVE);
    assertThat(chain.at(0).height()).isZero();
  }

  @Test
  void blocksCanCarryTheTimeOfAClock() {
    Instant now = Instant.parse("2026-05-05T12:00:00Z");
    EvmChain chain = new EvmChain(ChainConfig.demo(4));
    chain.follow(Clock.fixed(now, ZoneOffset.UTC));
    chain.mine(1);

    assertThat(chain.head().time()).isEqualTo(now);
  }

  private static void assertConserved(
      Ledger ledger, String token, Map<String, BigInteger> holders) {
    assertThat(holders).doesNotContainKey(Addresses.ZERO);
    assertThat(holders.values().stream().reduce(BigInteger::add)).hasValue(ledger.supply(token));
    holders.forEach(
        (holder, amount) -> assertThat(ledger.balance(token, holder)).isEqualTo(amount));
  }

  private static boolean explained(Ledger ledger, String token) {
    return ledger.token(token).filter(Token::logsExplainBalances).isPresent();
  }

  private static Map<String, Map<String, BigInteger>> sumOfTransfers(EvmChain chain, Ledger last) {
    Map<String, Map<String, BigInteger>> sums = new TreeMap<>();
    for (Ledger block = last; block.height() > 0; block = chain.at(block.parentHash())) {
      for (Transfer transfer : block.transfers()) {
        var holders = sums.computeIfAbsent(transfer.token(), token -> new TreeMap<>());
        holders.merge(transfer.from(), transfer.amount().negate(), BigInteger::add);
        holders.merge(transfer.to(), transfer.amount(), BigInteger::add);
      }
    }
    for (var holders : sums.values()) {
      holders.remove(Addresses.ZERO);
      holders.values().removeIf(amount -> amount.signum() == 0);
    }
    sums.entrySet()
        .removeIf(entry -> entry.getValue().isEmpty() || !explained(last, entry.getKey()));
    return sums;
  }
}
