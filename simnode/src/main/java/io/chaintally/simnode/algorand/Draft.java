package io.chaintally.simnode.algorand;

import java.util.ArrayList;
import java.util.List;

/**
 * The round being made: its transactions, which it applies to the ledger, and its header's lists.
 */
final class Draft {
  static final long FEE = 1_000;

  /** A transaction, and the results that the block adds beside it. */
  record Entry(Wire transaction, Wire results) {}

  record Asset(long id, String name, String unit, int decimals, long total, int creator) {}

  final Ledger ledger;
  final int proposer;
  final List<Entry> entries = new ArrayList<>();
  final List<Asset> createdAssets = new ArrayList<>();
  final List<byte[]> expired = new ArrayList<>();
  final List<byte[]> suspended = new ArrayList<>();
  long payout;

  private final Population population;

  Draft(Population population, Ledger ledger, int proposer) {
    this.population = population;
    this.ledger = ledger;
    this.proposer = proposer;
  }

  byte[] key(int account) {
    return population.key(account);
  }

  /** Charges the fee. The caller adds the rest, and applies it. */
  Entry begin(String type, int sender) {
    ledger.move(sender, Ledger.FEE_SINK, FEE);
    Wire transaction = new Wire().put("type", type).put("snd", key(sender)).put("fee", FEE);
    // The last valid round also keeps two equal payments from having one id.
    transaction.put("fv", ledger.round()).put("lv", ledger.round() + 1 + entries.size());
    Entry entry = new Entry(transaction, new Wire());
    entries.add(entry);
    return entry;
  }

  void pay(int from, int to, long amount) {
    begin("pay", from).transaction().put("rcv", key(to)).put("amt", amount);
    ledger.move(from, to, amount);
  }

  void close(int account, int heir) {
    Entry entry = begin("pay", account);
    long rest = ledger.get(account).microAlgos();
    entry.transaction().put("close", key(heir));
    entry.results().put("ca", rest);
    ledger.move(account, heir, rest);
    ledger.set(account, Account.CLOSED);
  }

  void register(int account, long lastRound) {
    Wire transaction = begin("keyreg", account).transaction();
    transaction.put("votefst", ledger.round()).put("votelst", lastRound).put("votekd", 10_000);
    transaction.put("votekey", key(account)).put("selkey", key(account));
    ledger.set(account, ledger.get(account).withKey(Account.ONLINE, ledger.round(), lastRound));
  }

  void unregister(int account) {
    begin("keyreg", account);
    wipeKey(account);
  }

  void expire(int account) {
    expired.add(key(account));
    wipeKey(account);
  }

  void suspend(int account) {
    suspended.add(key(account));
    setStatus(account, Account.OFFLINE);
  }

  /** Proposing also ends a suspension. A closed account gets nothing. */
  void payProposer(long bonus) {
    Account account = ledger.get(proposer);
    if (account.microAlgos() == 0) {
      return;
    }
    payout = bonus + fees() / 2;
    ledger.move(Ledger.FEE_SINK, proposer, payout);
    if (account.voteLast() != 0) {
      setStatus(proposer, Account.ONLINE);
    }
  }

  long fees() {
    return FEE * entries.size();
  }

  private void wipeKey(int account) {
    ledger.set(account, ledger.get(account).withKey(Account.OFFLINE, 0, 0));
  }

  private void setStatus(int number, int status) {
    Account account = ledger.get(number);
    ledger.set(number, account.withKey(status, account.voteFirst(), account.voteLast()));
  }
}
