package io.chaintally.topology;

import io.chaintally.avro.BalanceChange;
import io.chaintally.avro.Coverage;
import io.chaintally.avro.Token;
import io.chaintally.avro.TokenDay;
import io.chaintally.avro.TokenTotals;
import io.chaintally.avro.TokenUpdates;
import io.chaintally.avro.Update;
import io.chaintally.schemas.Amounts;
import io.chaintally.topology.ShardState.Slot;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Applies one block's updates to one token: its balances, its totals and its day. */
final class TokenFold {
  private final ShardState state;
  private final ShardOutput output;
  private final TokenUpdates updates;
  private final Slot<TokenTotals> stored;
  private final Token token;
  private final @Nullable BigInteger untouchedBalance;
  private long holders;
  private BigInteger supply;

  TokenFold(ShardState state, ShardOutput output, TokenUpdates updates) {
    this.state = state;
    this.output = output;
    this.updates = updates;
    token = updates.getToken();
    stored = state.totals(token.getId());
    TokenTotals totals = stored.value();
    holders = totals == null ? 0 : totals.getKnownHolders();
    supply = totals == null ? BigInteger.ZERO : new BigInteger(totals.getKnownSupply());
    if (totals != null) {
      keepWhatIsKnown(totals.getToken());
    }
    untouchedBalance = untouchedBalance(token);
  }

  /** What an address that has never moved the token holds. */
  static @Nullable BigInteger untouchedBalance(Token token) {
    return token.getCoverage() == Coverage.complete ? BigInteger.ZERO : null;
  }

  void apply() {
    List<BalanceChange> changes = new ArrayList<>();
    for (Update update : updates.getUpdates()) {
      BalanceChange change = apply(update);
      if (change != null) {
        changes.add(change);
      }
    }
    if (!Amounts.inRange(supply)) {
      distrust("Its balances add up to more than 2^256-1");
    }
    TokenTotals earlier = stored.value();
    boolean described = earlier != null && earlier.getToken().equals(token);
    if (!described) {
      output.send(token);
    }
    changes.forEach(output::send);
    if (!described || !changes.isEmpty() || updates.getTransfers() > 0) {
      publishTotals(earlier);
    }
  }

  private @Nullable BalanceChange apply(Update update) {
    BigInteger amount = Amounts.signed(update.getAmount());
    if (!update.getSets() && amount.signum() == 0) {
      return null;
    }
    Slot<BigInteger> slot = state.balance(token.getId(), update.getAddress());
    BigInteger previous = slot.entry() == null ? untouchedBalance : slot.value();
    BigInteger delta = update.getSets() ? deltaOfSet(update, previous, amount) : amount;
    if (delta != null && delta.signum() == 0) {
      return null;
    }
    BigInteger balance = update.getSets() ? amount : previous == null ? null : previous.add(amount);
    if (balance != null && !Amounts.inRange(balance)) {
      distrust(
          "Its transfers take %s %s"
              .formatted(
                  update.getAddress(), balance.signum() < 0 ? "below zero" : "above 2^256-1"));
      balance = null;
    }
    count(previous, -1);
    count(balance, 1);
    BalanceChange change = new BalanceChange();
    change.setToken(token.getId());
    change.setAddress(update.getAddress());
    change.setDelta(Amounts.toText(delta));
    change.setPrevious(Amounts.toText(previous));
    change.setBalance(Amounts.toText(balance));
    change.setPreviousSequence(slot.sequence());
    state.putBalance(slot, balance, change.getDelta());
    return change;
  }

  private @Nullable BigInteger deltaOfSet(
      Update update, @Nullable BigInteger previous, BigInteger balance) {
    BigInteger shown = update.getBefore() == null ? null : Amounts.signed(update.getBefore());
    if (previous == null) {
      return shown == null ? null : balance.subtract(shown);
    }
    // Zero proves nothing: some nodes show it for a new contract that already held coins.
    if (shown != null && shown.signum() != 0 && !shown.equals(previous)) {
      distrust(
          "The node shows a balance of %s that no block explains".formatted(update.getAddress()));
    }
    return balance.subtract(previous);
  }

  private void count(@Nullable BigInteger balance, int sign) {
    if (balance != null && balance.signum() > 0) {
      holders += sign;
      supply = sign > 0 ? supply.add(balance) : supply.subtract(balance);
    }
  }

  private void distrust(String reason) {
    if (token.getCoverage() != Coverage.unreliable) {
      token.setCoverage(Coverage.unreliable);
      token.setCoverageReason("%s at height %d.".formatted(reason, output.height()));
    }
  }

  /** Coverage was settled at first sight, and a call that fails later does not erase a name. */
  private void keepWhatIsKnown(Token known) {
    token.setCoverage(known.getCoverage());
    token.setCoverageReason(known.getCoverageReason());
    token.setName(token.getName() != null ? token.getName() : known.getName());
    token.setSymbol(token.getSymbol() != null ? token.getSymbol() : known.getSymbol());
    token.setDecimals(token.getDecimals() != null ? token.getDecimals() : known.getDecimals());
  }

  private void publishTotals(@Nullable TokenTotals earlier) {
    TokenTotals totals = new TokenTotals();
    totals.setToken(token);
    totals.setFirstHeight(earlier == null ? output.height() : earlier.getFirstHeight());
    totals.setKnownHolders(holders);
    totals.setKnownSupply(supply.toString());
    totals.setTransfers((earlier == null ? 0 : earlier.getTransfers()) + updates.getTransfers());
    totals.setDay(updateDay());
    totals.setPreviousSequence(stored.sequence());
    output.send(totals);
    state.putTotals(stored, totals);
  }

  private TokenDay updateDay() {
    Slot<TokenDay> slot = state.day(token.getId(), output.date());
    TokenDay earlier = slot.value();
    BigInteger volume = Amounts.signed(updates.getVolume());
    TokenDay day =
        new TokenDay(
            output.date(),
            (earlier == null ? 0 : earlier.getTransfers()) + updates.getTransfers(),
            (earlier == null ? volume : volume.add(new BigInteger(earlier.getVolume()))).toString(),
            token.getCoverage() == Coverage.complete ? holders : null,
            slot.sequence(),
            false);
    state.putDay(slot, day);
    return day;
  }
}
