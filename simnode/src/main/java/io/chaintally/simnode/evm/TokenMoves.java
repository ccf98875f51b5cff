package io.chaintally.simnode.evm;

import static io.chaintally.simnode.evm.Hex.quantity;

import io.chaintally.simnode.Dice;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/** Mints, burns and transfers a token in the manner of its kind. */
final class TokenMoves {
  private static final BigInteger MAX_AMOUNT = BigInteger.TWO.pow(256).subtract(BigInteger.ONE);

  private final World world;
  private final Dice dice;
  private final CollectibleMoves collectibles;

  TokenMoves(World world) {
    this.world = world;
    dice = world.dice();
    collectibles = new CollectibleMoves(world);
  }

  void move(Draft draft, Token token) {
    switch (token.kind()) {
      case ERC20, GENESIS, BYTES32_SYMBOL, NO_METADATA, HOSTILE_NAME, REBASING, FEE_ON_TRANSFER ->
          moveErc20(draft, token);
      case WRAPPER -> moveWrapper(draft, token);
      case SPAM -> spam(draft, token);
      case ERC721 -> collectibles.moveErc721(draft, token);
      case ERC1155 -> collectibles.moveErc1155(draft, token);
    }
  }

  private void moveErc20(Draft draft, Token token) {
    Optional<String> holder = world.holder(token.address());
    if (holder.isEmpty() || dice.chance(0.06)) {
      // Round amounts, so that some balances are equal.
      BigInteger amount = token.wholeUnits(dice.pick(List.of(1_000, 1_000, 50_000, 1_000_000)));
      transfer(draft, token, Addresses.ZERO, world.anyone(), amount);
    } else {
      String from = holder.get();
      String to = dice.chance(0.02) ? Addresses.ZERO : recipient(token, from);
      BigInteger amount = amountFrom(token, from);
      transfer(draft, token, from, to, amount);
      if (token.kind() == TokenKind.FEE_ON_TRANSFER && !to.equals(Addresses.ZERO)) {
        world.move(token.address(), to, Addresses.FEE_COLLECTOR, amount.shiftRight(5));
      }
    }
  }

  private void moveWrapper(Draft draft, Token token) {
    String contract = token.address();
    Optional<String> holder = world.holder(contract);
    if (holder.isEmpty() || dice.chance(0.35)) {
      BigInteger amount = draft.sendCoins();
      draft.forward(contract, amount);
      draft.transfer(contract, Addresses.ZERO, draft.sender(), amount);
      draft.log(contract, Hex.words(quantity(amount)), Log.DEPOSIT, draft.sender());
      return;
    }
    String from = holder.get();
    BigInteger amount = amountFrom(token, from);
    if (dice.chance(0.35)) {
      draft.pay(contract, from, amount);
      draft.transfer(contract, from, Addresses.ZERO, amount);
      draft.log(contract, Hex.words(quantity(amount)), Log.WITHDRAWAL, from);
    } else {
      transfer(draft, token, from, recipient(token, from), amount);
    }
  }

  private void spam(Draft draft, Token token) {
    // A sender that never received anything, so the very first log gives the token away.
    String from = dice.hex(20);
    String to = world.anyone();
    BigInteger amount = MAX_AMOUNT.shiftRight(dice.pick(List.of(0, 0, 1, 100, 200)));
    draft.claimTransfer(token.address(), from, to, amount);
    draft.log(token.address(), Hex.words(quantity(amount)), Log.TRANSFER, from, to);
  }

  private String recipient(Token token, String from) {
    return dice.chance(0.02) ? from : world.recipient(token.address());
  }

  private BigInteger amountFrom(Token token, String holder) {
    BigInteger balance = world.balance(token.address(), holder);
    int roll = dice.below(100);
    if (roll < 3) {
      return BigInteger.ZERO;
    } else if (roll < 15) {
      return balance;
    } else if (roll < 35) {
      return balance.min(token.wholeUnits(dice.pick(List.of(1, 10, 100))));
    }
    return dice.partOf(balance);
  }

  private static void transfer(
      Draft draft, Token token, String from, String to, BigInteger amount) {
    draft.transfer(token.address(), from, to, amount);
    draft.log(token.address(), Hex.words(quantity(amount)), Log.TRANSFER, from, to);
  }
}
