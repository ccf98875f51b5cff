package io.chaintally.app.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.Ledger;
import io.chaintally.simnode.evm.Token;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What the views must hold for a simulated chain, worked out from that chain's own ledger. */
public record Expected(EvmChain chain) {
  /** Other tokens list only some of their holders, or are corrected when an audit gets to them. */
  public static boolean isExplained(Ledger ledger, String token) {
    return token.equals(Token.NATIVE) || ledger.token(token).orElseThrow().logsExplainBalances();
  }

  public static Map<String, Map<String, BigInteger>> balances(Ledger ledger) {
    return Maps.filterKeys(ledger.balances(), token -> isExplained(ledger, token));
  }

  /** Address and balance, largest first and then by address. */
  public static List<List<String>> richList(Ledger ledger, String token) {
    return ledger.balances().getOrDefault(token, Map.of()).entrySet().stream()
        .sorted(
            Map.Entry.<String, BigInteger>comparingByValue()
                .reversed()
                .thenComparing(Map.Entry.comparingByKey()))
        .map(holder -> row(holder.getKey(), holder.getValue()))
        .toList();
  }

  public static List<List<String>> balanceRows(Ledger ledger) {
    List<List<String>> rows = new ArrayList<>();
    balances(ledger)
        .forEach(
            (token, holders) -> holders.forEach((who, held) -> rows.add(row(token, who, held))));
    return rows;
  }

  public static List<String> row(Object... cells) {
    return Stream.of(cells).map(cell -> cell == null ? null : cell.toString()).toList();
  }

  /** Compares every view that the ledger has an opinion on. */
  public void assertViews(Indexer indexer) {
    Ledger head = chain.head();
    String explained = " WHERE token IN (SELECT token FROM tokens WHERE coverage = 'complete')";
    assertRows(
        indexer, "SELECT token, address, balance FROM balances" + explained, balanceRows(head));
    assertRows(
        indexer,
        "SELECT token, address, balance FROM address_balances" + explained,
        balanceRows(head));
    assertRows(
        indexer,
        "SELECT height, hash, parent_hash, toUnixTimestamp(time), transactions FROM blocks",
        blocks()
            .map(
                b ->
                    row(
                        b.height(),
                        b.hash(),
                        b.parentHash(),
                        b.time().getEpochSecond(),
                        b.transactionCount()))
            .toList());
    assertRows(
        indexer,
        "SELECT (SELECT count() FROM transactions), (SELECT count() FROM logs)",
        List.of(
            row(
                blocks().mapToInt(Ledger::transactionCount).sum(),
                blocks().mapToInt(Ledger::logCount).sum())));
    assertRows(
        indexer,
        "SELECT height, tx_hash, token, from_address, to_address, amount FROM transfers",
        blocks()
            .flatMap(
                b ->
                    b.transfers().stream()
                        .map(
                            t ->
                                row(
                                    b.height(),
                                    t.transactionHash(),
                                    t.token(),
                                    t.from(),
                                    t.to(),
                                    t.amount())))
            .toList());
    assertRows(
        indexer,
        "SELECT height, token, address, delta, balance FROM balance_changes" + explained,
        changes());
    assertRows(
        indexer,
        "SELECT token, holders, supply FROM tokens WHERE holders > 0",
        balances(head).entrySet().stream()
            .filter(token -> !token.getValue().isEmpty())
            .map(token -> row(token.getKey(), token.getValue().size(), head.supply(token.getKey())))
            .toList());
    assertRows(
        indexer,
        "SELECT token, day, transfers, volume, holders FROM token_days"
            + explained
            + " AND transfers > 0",
        days());
  }

  public static void assertRows(Indexer indexer, String sql, List<List<String>> expected) {
    assertThat(sorted(indexer.sql(sql))).as(sql).isNotEmpty().isEqualTo(sorted(expected));
  }

  public static List<String> sorted(List<List<String>> rows) {
    return rows.stream().map(List::toString).sorted().toList();
  }

  private Stream<Ledger> blocks() {
    return LongStream.rangeClosed(0, chain.height()).mapToObj(chain::at);
  }

  /** Height, token, address, delta and balance. */
  public List<List<String>> changes() {
    List<List<String>> rows = new ArrayList<>();
    Map<String, Map<String, BigInteger>> before = Map.of();
    for (Ledger block : blocks().toList()) {
      Map<String, Map<String, BigInteger>> after = balances(block);
      for (String token : Sets.union(before.keySet(), after.keySet())) {
        Map<String, BigInteger> old = before.getOrDefault(token, Map.of());
        Map<String, BigInteger> now = after.getOrDefault(token, Map.of());
        for (String address : Sets.union(old.keySet(), now.keySet())) {
          BigInteger balance = now.getOrDefault(address, BigInteger.ZERO);
          BigInteger delta = balance.subtract(old.getOrDefault(address, BigInteger.ZERO));
          if (delta.signum() != 0) {
            rows.add(row(block.height(), token, address, delta, balance));
          }
        }
      }
      before = after;
    }
    return rows;
  }

  private List<List<String>> days() {
    record Day(long transfers, BigInteger volume, int holders) {}
    Map<List<String>, Day> days = new HashMap<>();
    for (Ledger block : blocks().toList()) {
      Map<String, Map<String, BigInteger>> balances = block.balances();
      block.transfers().stream()
          .filter(transfer -> isExplained(block, transfer.token()))
          .forEach(
              transfer ->
                  days.merge(
                      row(transfer.token(), LocalDate.ofInstant(block.time(), ZoneOffset.UTC)),
                      new Day(
                          1,
                          transfer.amount(),
                          balances.getOrDefault(transfer.token(), Map.of()).size()),
                      (sum, one) ->
                          new Day(sum.transfers + 1, sum.volume.add(one.volume), one.holders)));
    }
    List<List<String>> rows = new ArrayList<>();
    days.forEach(
        (key, day) ->
            rows.add(row(key.get(0), key.get(1), day.transfers, day.volume, day.holders)));
    return rows;
  }
}
