package io.chaintally.simnode.algorand;

import static java.util.Objects.requireNonNullElse;

import io.chaintally.simnode.Dice;
import java.util.List;
import java.util.stream.IntStream;

/** Payments between any accounts, and a few assets that the users pass around. */
final class Commerce {
  private static final long MIN_BALANCE = 10 * Account.ALGO;

  private final Dice dice;
  private final List<Integer> users;
  private final List<Draft.Asset> assets;

  Commerce(Dice dice, int firstUser, int userCount) {
    this.dice = dice;
    users = IntStream.range(firstUser, firstUser + userCount).boxed().toList();
    assets =
        List.of(
            new Draft.Asset(1001, "Simulated Dollar", "SUSD", 6, 500_000_000_000_000L, firstUser),
            new Draft.Asset(1002, "Simulated Gold", "SGLD", 4, 80_000_000_000L, firstUser),
            new Draft.Asset(1003, "Simulated Tickets", "TIX", 0, 1_000_000, firstUser));
  }

  void act(Draft draft, int transactions) {
    if (draft.ledger.round() == 1) {
      assets.forEach(asset -> create(draft, asset));
    }
    for (int i = 0; i < transactions; i++) {
      if (dice.chance(0.3)) {
        moveAsset(draft, dice.pickSkewed(assets));
      } else {
        pay(draft);
      }
    }
  }

  private void pay(Draft draft) {
    int from = party(draft);
    int to = party(draft);
    if (canPay(draft, from) && canPay(draft, to)) {
      long whole = Math.min(draft.ledger.get(from).microAlgos(), draft.ledger.get(to).microAlgos());
      draft.pay(from, to, 1 + whole / dice.between(50, 5_000));
    }
  }

  private int party(Draft draft) {
    return dice.chance(0.8)
        ? dice.pick(users)
        : dice.between(Ledger.FIRST_STAKER, draft.ledger.size() - 1);
  }

  private static boolean canPay(Draft draft, int account) {
    return draft.ledger.get(account).microAlgos() >= MIN_BALANCE;
  }

  private static void create(Draft draft, Draft.Asset asset) {
    Draft.Entry entry = draft.begin("acfg", asset.creator());
    entry.transaction().put("apar", RoundWriter.parameters(asset));
    entry.results().put("caid", asset.id());
    draft.ledger.setHolding(asset.id(), asset.creator(), asset.total());
    draft.createdAssets.add(asset);
  }

  private void moveAsset(Draft draft, Draft.Asset asset) {
    Ledger ledger = draft.ledger;
    int from = dice.pickSkewed(users);
    int to = dice.pick(users);
    Long held = ledger.holding(asset.id(), from);
    if (held == null || held == 0 || from == to || !canPay(draft, from) || !canPay(draft, to)) {
      return;
    }
    Long received = ledger.holding(asset.id(), to);
    if (received == null) {
      draft.begin("axfer", to).transaction().put("xaid", asset.id()).put("arcv", draft.key(to));
    }
    Draft.Entry entry = draft.begin("axfer", from);
    entry.transaction().put("xaid", asset.id()).put("arcv", draft.key(to));
    boolean closes = from != asset.creator() && dice.chance(0.05);
    long amount = closes ? held : 1 + held / dice.between(3, 100);
    if (closes) {
      entry.transaction().put("aclose", draft.key(to));
      entry.results().put("aca", amount);
    } else {
      entry.transaction().put("aamt", amount);
    }
    ledger.setHolding(asset.id(), from, closes ? null : Long.valueOf(held - amount));
    ledger.setHolding(asset.id(), to, requireNonNullElse(received, 0L) + amount);
  }
}
