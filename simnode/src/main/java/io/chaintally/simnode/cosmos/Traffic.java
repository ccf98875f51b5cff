package io.chaintally.simnode.cosmos;

import static io.chaintally.simnode.cosmos.Names.COIN;
import static io.chaintally.simnode.cosmos.Names.CW20;
import static io.chaintally.simnode.cosmos.Names.FACTORY;
import static io.chaintally.simnode.cosmos.Names.IBC;

import io.chaintally.simnode.Dice;
import io.chaintally.simnode.cosmos.Block.Move;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Random transactions, whose events explain every change but the CW20's initial balances. */
final class Traffic {
  private static final BigInteger WHOLE_GOLD = BigInteger.TEN.pow(18);

  private final Dice dice;
  private final List<String> accounts;
  private final int perBlock;
  private boolean hasCw20;

  Traffic(Dice dice, List<String> accounts, int perBlock) {
    this.dice = dice;
    this.accounts = accounts;
    this.perBlock = perBlock;
  }

  void fill(Draft block) {
    for (int left = dice.between(0, 2 * perBlock); left > 0; left--) {
      String sender = dice.pickSkewed(accounts);
      if (block.balance(COIN, sender).compareTo(Draft.FEE.amount().shiftLeft(4)) > 0) {
        act(block, sender, dice.pick(accounts));
      }
    }
  }

  private void act(Draft block, String sender, String other) {
    Coin some = share(block, COIN, sender);
    Coin gold = share(block, FACTORY, sender);
    Coin atoms = share(block, IBC, sender);
    switch (dice.below(16)) {
      case 0 -> block.fail(sender);
      case 1 -> block.delegate(sender, some);
      case 2 -> block.withdrawRewards(sender, share(block, COIN, Names.DISTRIBUTION));
      case 3 -> block.multiSend(sender, List.of(other, dice.pick(accounts)), some);
      case 4 -> block.send(sender, other, atoms, some);
      case 5 -> block.send(sender, other, atoms);
      case 6, 7 -> {
        if (block.balance(FACTORY, sender).compareTo(WHOLE_GOLD) < 0) {
          block.mint(
              sender,
              new Coin(FACTORY, WHOLE_GOLD.multiply(BigInteger.valueOf(dice.between(20, 900)))));
        } else if (dice.chance(0.2)) {
          block.burn(sender, gold);
        } else {
          block.send(sender, other, gold);
        }
      }
      case 8, 9 -> useCw20(block, sender, other);
      case 10 ->
          block.execute(
              sender, Names.VAULT, "action", "bond", "from", sender, "amount", "" + some.amount());
      default -> block.send(sender, other, some);
    }
  }

  private void useCw20(Draft block, String sender, String other) {
    if (!hasCw20) {
      hasCw20 = true;
      Map<String, BigInteger> balances = new HashMap<>();
      accounts.stream()
          .limit(35)
          .forEach(
              holder -> balances.put(holder, BigInteger.valueOf(dice.between(1, 2_000_000_000))));
      block.createCw20(sender, CW20, balances);
      return;
    }
    BigInteger amount = share(block, CW20, sender).amount();
    switch (block.balance(CW20, sender).signum() == 0 ? 0 : dice.below(8)) {
      case 0 ->
          block.cw20(sender, "mint", new Move(CW20, null, sender, BigInteger.valueOf(9_000_000)));
      case 1 -> block.cw20(sender, "burn", new Move(CW20, sender, null, amount));
      case 2 -> block.cw20(sender, "send", new Move(CW20, sender, Names.VAULT, amount));
      case 3 -> block.cw20(sender, "transfer_from", new Move(CW20, sender, other, amount));
      case 4 ->
          block.execute(
              sender,
              CW20,
              "action",
              "increase_allowance",
              "owner",
              sender,
              "spender",
              other,
              "amount",
              amount.toString());
      default -> block.cw20(sender, "transfer", new Move(CW20, sender, other, amount));
    }
  }

  /** Up to a 64th of a balance, and at least 1 if there is any. */
  private Coin share(Draft block, String token, String holder) {
    BigInteger balance = block.balance(token, holder);
    return new Coin(token, dice.partOf(balance.shiftRight(6)).add(BigInteger.ONE).min(balance));
  }
}
