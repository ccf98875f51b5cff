package io.chaintally.simnode.evm;

import static io.chaintally.simnode.evm.Hex.quantity;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import io.chaintally.simnode.Dice;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** Mints, burns and transfers ERC-721 and ERC-1155 tokens. */
final class CollectibleMoves {
  private static final int COLLECTION_SIZE = 10_000;
  private static final ImmutableList<BigInteger> ITEM_IDS =
      ImmutableList.of(
          BigInteger.ONE,
          BigInteger.ZERO,
          BigInteger.valueOf(42),
          BigInteger.TWO.pow(255).add(BigInteger.TEN));

  private final World world;
  private final Dice dice;

  CollectibleMoves(World world) {
    this.world = world;
    dice = world.dice();
  }

  void moveErc721(Draft draft, Token token) {
    // Ids come from a range that grows with the supply, so about half are already owned.
    int supply = world.state().get(Slot.supply(token.address())).intValueExact();
    String id = quantity(dice.below(Math.min(2 * supply + 2, COLLECTION_SIZE)));
    Slot owner = Slot.owner(token.address(), id);
    String from = "0x" + Strings.padStart(world.state().get(owner).toString(16), 40, '0');
    boolean burn = !from.equals(Addresses.ZERO) && dice.chance(0.08);
    String to = burn ? Addresses.ZERO : world.recipient(token.address());
    world.state().set(owner, Hex.number(to));
    draft.transfer(token.address(), from, to, BigInteger.ONE);
    draft.log(token.address(), "0x", Log.TRANSFER, from, to, id);
  }

  void moveErc1155(Draft draft, Token token) {
    BigInteger firstId = dice.pickSkewed(ITEM_IDS);
    String firstItem = token.item(firstId);
    String from =
        dice.chance(0.25) ? Addresses.ZERO : world.holder(firstItem).orElse(Addresses.ZERO);
    boolean mint = from.equals(Addresses.ZERO);
    String to = !mint && dice.chance(0.1) ? Addresses.ZERO : world.recipient(firstItem);
    boolean batch = dice.chance(0.5);

    List<String> ids = new ArrayList<>();
    List<String> amounts = new ArrayList<>();
    for (int left = batch ? dice.between(1, 4) : 1; left > 0; left--) {
      BigInteger id = ids.isEmpty() ? firstId : dice.pickSkewed(ITEM_IDS);
      BigInteger wanted = BigInteger.valueOf(dice.between(1, 20));
      BigInteger amount = mint ? wanted : wanted.min(world.balance(token.item(id), from));
      draft.transfer(token.item(id), from, to, amount);
      ids.add(quantity(id));
      amounts.add(quantity(amount));
    }
    String data = batch ? twoArrays(ids, amounts) : Hex.words(ids.get(0), amounts.get(0));
    String event = batch ? Log.TRANSFER_BATCH : Log.TRANSFER_SINGLE;
    draft.log(token.address(), data, event, draft.sender(), from, to);
  }

  private static String twoArrays(List<String> first, List<String> second) {
    return Hex.words(
        ImmutableList.<String>builder()
            .add(quantity(64), quantity(96 + 32L * first.size()))
            .add(quantity(first.size()))
            .addAll(first)
            .add(quantity(second.size()))
            .addAll(second)
            .build());
  }
}
