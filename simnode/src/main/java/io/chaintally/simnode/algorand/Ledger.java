package io.chaintally.simnode.algorand;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Balances and keys after some round, and what that round touched. Accounts go by number. */
final class Ledger {
  static final int POOL = 0;
  static final int FEE_SINK = 1;
  static final int FIRST_STAKER = 2;

  record Holding(long asset, int account) {}

  private final Account[] accounts;
  private final Map<Holding, Long> holdings = new HashMap<>();
  private final Set<Integer> touchedAccounts = new TreeSet<>();
  private final List<Holding> touchedHoldings = new ArrayList<>();
  private long round;
  private long level;

  Ledger(List<Account> genesis) {
    accounts = genesis.toArray(Account[]::new);
  }

  void beginRound(boolean raiseLevel) {
    round++;
    touchedAccounts.clear();
    touchedHoldings.clear();
    long rewards = 0;
    if (raiseLevel) {
      level++;
      rewards = Arrays.stream(accounts).mapToLong(Account::rewardUnits).sum();
    }
    add(POOL, -rewards);
  }

  long round() {
    return round;
  }

  long level() {
    return level;
  }

  int size() {
    return accounts.length;
  }

  Account get(int account) {
    return accounts[account];
  }

  void set(int account, Account value) {
    accounts[account] = value;
    touchedAccounts.add(account);
  }

  void move(int from, int to, long amount) {
    add(from, -amount);
    add(to, amount);
  }

  /** Null unless the account has opted in. */
  @Nullable Long holding(long asset, int account) {
    return holdings.get(new Holding(asset, account));
  }

  /** Null closes the holding. */
  void setHolding(long asset, int account, @Nullable Long amount) {
    Holding holding = new Holding(asset, account);
    holdings.compute(holding, (key, earlier) -> amount);
    if (!touchedHoldings.contains(holding)) {
      touchedHoldings.add(holding);
    }
  }

  Map<Holding, Long> holdings() {
    return holdings;
  }

  Set<Integer> touchedAccounts() {
    return touchedAccounts;
  }

  List<Holding> touchedHoldings() {
    return touchedHoldings;
  }

  private void add(int account, long amount) {
    set(account, accounts[account].plus(amount, level));
  }
}
