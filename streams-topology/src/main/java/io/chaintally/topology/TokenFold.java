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
    stored = state.totals(updates.getToken().getId());
    TokenTotals totals = stored.value();
    token =
        output.isAudit() && totals != null
            ? Token.newBuilder(totals.getToken()).build()
            : updates.getToken();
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
    // An audit may name a token that a reorganisation has taken back since.
    if (output.isAudit() && !token.getHasBalances()) {
      return;
    }
    if (updates.getDoubt() != null) {
      distrust(updates.getDoubt());
    }
    if (updates.getMissesUpdate() && token.getCoverage() == Coverage.complete) {
      distrust("It is spent from an unknown source");
    }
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
    if (updates.getCompletes() && token.getCoverage() == Coverage.partial) {
      token.setCoverage(Coverage.complete);
      token.setCoverageReason(null);
    }
    TokenTotals earlier = stored.value();
    boolean described = earlier != null && earlier.getToken().equals(token);
    if (!described) {
      output.send(token);
    }
    changes.forEach(output::send);
    if (!described || !changes.isEmpty() || updates.getTransfers() > 0) {
      publishTotals(earlier, !described);
    }
  }

  private @Nullable BalanceChange apply(Update update) {
    BigInteger amount = Amounts.signed(update.getAmount());
    BigInteger reading = update.getReading() == null ? null : Amounts.signed(update.getReading());
    boolean isKnown = !updates.getMissesUpdate();
    if (isKnown && !update.getSets() && amount.signum() == 0 && reading == null) {
      return null;
    }
    Slot<BigInteger> slot = state.balance(token.getId(), update.getAddress());
    BigInteger previous = slot.entry() == null ? untouchedBalance : slot.value();
    BigInteger delta = update.getSets() ? deltaOfSet(update, previous, amount) : amount;
    BigInteger balance = update.getSets() ? amount : previous == null ? null : previous.add(amount);
    if (!isKnown) {
      delta = null;
      balance = null;
    }
    if (reading != null && !reading.equals(balance)) {
      check(update.getAddress(), reading, balance, amount);
      if (token.getCoverage() == Coverage.unreliable) {
        delta = previous == null ? null : reading.subtract(previous);
      }
      balance = reading;
    }
    boolean learned = previous == null && reading != null;
    if (delta != null && delta.signum() == 0 && !learned) {
      return null;
    }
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
    state.putBalance(slot, balance, delta);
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

  /** A reading that is not the balance that the blocks give, if they give one. */
  private void check(
      String address, BigInteger reading, @Nullable BigInteger expected, BigInteger delta) {
    if (expected != null) {
      distrust(
          "The node gives %s a balance of %s, and the blocks %s"
              .formatted(address, reading, expected));
    } else if (!Amounts.inRange(reading.subtract(delta))) {
      distrust(
          "The node gives %s a balance that its transfers cannot have left".formatted(address));
    }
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

  private void publishTotals(@Nullable TokenTotals earlier, boolean changed) {
    TokenTotals totals = new TokenTotals();
    totals.setToken(token);
    totals.setDescribed(changed);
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
