package io.chaintally.topology;

import static java.util.Objects.requireNonNull;

import io.chaintally.avro.BalanceChange;
import io.chaintally.avro.Token;
import io.chaintally.avro.TokenDay;
import io.chaintally.avro.TokenTotals;
import io.chaintally.schemas.Amounts;
import io.chaintally.topology.ShardState.Slot;
import io.chaintally.topology.ShardState.Undone;
import io.chaintally.topology.ShardState.UndoneBalance;
import io.chaintally.topology.ShardState.UndoneToken;
import java.math.BigInteger;
import java.util.List;

/** Publishes what undoing a block did, as records that carry the restored values. */
final class Retraction {
  private Retraction() {}

  static void publish(List<UndoneToken> tokens, ShardOutput output) {
    for (UndoneToken undone : tokens) {
      TokenTotals totals = restoredTotals(undone.totals());
      totals.setDay(restoredDay(undone.day()));
      Token token = totals.getToken();
      totals.setDescribed(
          token.getErased()
              || !token.equals(requireNonNull(undone.totals().replaced().value()).getToken()));
      if (totals.getDescribed()) {
        output.send(token);
      }
      undone.balances().forEach(balance -> output.send(change(token, balance)));
      output.send(totals);
    }
  }

  private static TokenTotals restoredTotals(Undone<TokenTotals> undone) {
    TokenTotals totals = undone.restored().value();
    if (totals == null) {
      totals = requireNonNull(undone.replaced().value());
      totals.getToken().setErased(true);
      totals.setKnownHolders(0);
      totals.setKnownSupply("0");
      totals.setTransfers(0);
    }
    totals.setPreviousSequence(undone.replaced().sequence());
    return totals;
  }

  private static TokenDay restoredDay(Undone<TokenDay> undone) {
    TokenDay day = undone.restored().value();
    if (day == null) {
      String date = requireNonNull(undone.replaced().value()).getDate();
      day = new TokenDay(date, 0L, "0", null, null, true);
    }
    day.setPreviousSequence(undone.replaced().sequence());
    return day;
  }

  private static BalanceChange change(Token token, UndoneBalance undone) {
    Slot<BigInteger> replaced = undone.balance().replaced();
    Slot<BigInteger> restored = undone.balance().restored();
    BalanceChange change = new BalanceChange();
    change.setToken(token.getId());
    change.setAddress(undone.address());
    change.setDelta(undone.delta() == null ? null : undone.delta().negate().toString());
    change.setPrevious(Amounts.toText(replaced.value()));
    change.setErased(restored.entry() == null);
    change.setBalance(
        Amounts.toText(change.getErased() ? TokenFold.untouchedBalance(token) : restored.value()));
    change.setPreviousSequence(replaced.sequence());
    return change;
  }
}
