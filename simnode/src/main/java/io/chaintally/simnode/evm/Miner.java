package io.chaintally.simnode.evm;

import com.google.common.collect.Lists;
import io.chaintally.simnode.Dice;
import java.math.BigInteger;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import org.web3j.crypto.Hash;

/** Makes the next block out of chance and the state at the head. */
final class Miner {
  private static final BigInteger GWEI = BigInteger.TEN.pow(9);
  private static final int MINERS = 5;

  private final ChainConfig config;
  private final Shape shape;
  private final World world;
  private final Dice dice;
  private final Activities activities;
  private final Launches launches;
  private @Nullable Clock clock;

  Miner(ChainConfig config, World world) {
    this.config = config;
    this.world = world;
    shape = config.shape();
    dice = world.dice();
    TokenMoves moves = new TokenMoves(world);
    activities = new Activities(shape, world, moves);
    launches = new Launches(shape, dice, moves);
  }

  void follow(Clock clock) {
    this.clock = clock;
  }

  Block mineOn(Block parent) {
    return mineOn(parent, this::transactionCount, null);
  }

  Block mineCall(Block parent, Consumer<Draft> call) {
    return mineOn(parent, () -> 1, call);
  }

  /** A block without transactions, in which the state changes all the same. */
  Block mineSilently(Block parent, Consumer<World> change) {
    change.accept(world);
    return mineOn(parent, () -> 0, null);
  }

  private Block mineOn(Block parent, IntSupplier transactionCount, @Nullable Consumer<Draft> call) {
    long height = parent.height() + 1;
    if (height == config.multicallHeight()) {
      world.install(Addresses.MULTICALL);
    }
    String miner = dice.pickSkewed(Lists.reverse(world.funded()).subList(0, MINERS));
    long baseFee = dice.between(400_000_000, 2_000_000_000);
    var tokens = parent.tokens();
    List<Transaction> transactions = new ArrayList<>();
    for (int left = transactionCount.getAsInt(); left > 0; left--) {
      Draft draft = new Draft(world, height);
      if (call != null) {
        call.accept(draft);
      } else if (launches.isDue(tokens)) {
        tokens = launches.launch(draft, tokens, height);
      } else {
        activities.perform(draft, tokens);
      }
      transactions.add(draft.finish(miner, baseFee));
    }
    List<Block.Withdrawal> withdrawals = withdraw(height);
    Instant time = timeAfter(parent.time());
    return new Block(
        height,
        Hash.sha3String(parent.hash() + time + dice.hex(32)),
        parent.hash(),
        time,
        miner,
        baseFee,
        List.copyOf(transactions),
        withdrawals,
        tokens,
        world.state().takeChanges());
  }

  private int transactionCount() {
    int mean = shape.transactions();
    return dice.chance(shape.emptyBlocks()) ? 0 : dice.between(mean - mean / 2, mean + mean / 2);
  }

  private List<Block.Withdrawal> withdraw(long height) {
    List<Block.Withdrawal> withdrawals = new ArrayList<>();
    for (int i = 0; i < shape.withdrawals(); i++) {
      long index = (height - 1) * shape.withdrawals() + i;
      String address = world.anyone();
      long gwei = dice.between(1_000_000, 60_000_000);
      world.move(Token.NATIVE, Addresses.ZERO, address, GWEI.multiply(BigInteger.valueOf(gwei)));
      withdrawals.add(new Block.Withdrawal(index, dice.below(1_000_000), address, gwei));
    }
    return List.copyOf(withdrawals);
  }

  private Instant timeAfter(Instant parentTime) {
    int intervals = shape.irregularTime() ? dice.pick(List.of(0, 1, 1, 1, 2)) : 1;
    Instant time =
        clock == null
            ? parentTime.plus(config.blockInterval().multipliedBy(intervals))
            : clock.instant();
    return Instant.ofEpochSecond(Math.max(time.getEpochSecond(), parentTime.getEpochSecond()));
  }
}
