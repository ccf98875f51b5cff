package io.chaintally.simnode.bitcoin;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMultiset;
import io.chaintally.simnode.Dice;
import io.chaintally.simnode.bitcoin.Script.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Makes up transactions, and keeps the outputs that they can spend. Rewards need not mature. */
final class Spenders {
  private static final long REWARD = 50_0000_0000L;
  private static final int MAX_REGULARS = 200_000;

  // How often each value occurs in Bitcoin's block 739990, as pairs of a value and its count.
  private static final ImmutableList<Integer> INPUTS =
      repeated(
          1, 498, 2, 83, 3, 18, 4, 9, 5, 6, 6, 5, 7, 7, 8, 2, 9, 2, 11, 4, 17, 3, 80, 2, 107, 1,
          200, 3, 309, 1);
  private static final ImmutableList<Integer> OUTPUTS =
      repeated(
          1, 177, 2, 398, 3, 17, 4, 17, 5, 8, 7, 4, 9, 4, 10, 3, 11, 3, 15, 3, 20, 4, 50, 4, 147,
          2);
  private static final ImmutableList<Kind> KINDS =
      ImmutableMultiset.<Kind>builder()
          .addCopies(Kind.PUBKEYHASH, 332)
          .addCopies(Kind.SCRIPTHASH, 802)
          .addCopies(Kind.WITNESS_V0_KEYHASH, 652)
          .addCopies(Kind.WITNESS_V0_SCRIPTHASH, 76)
          .addCopies(Kind.WITNESS_V1_TAPROOT, 7)
          .addCopies(Kind.NULLDATA, 13)
          .build()
          .asList();

  private final BitcoinConfig config;
  private final Dice dice;
  private final List<Output> spendable = new ArrayList<>();

  /** Scripts that are paid more than once. */
  private final List<Script> regulars = new ArrayList<>();

  Spenders(BitcoinConfig config, Dice dice) {
    this.config = config;
    this.dice = dice;
  }

  List<Tx> block(long height) {
    boolean funds = height > 0 && height <= config.fundingBlocks();
    int count =
        funds
            ? 0
            : config.mainnetShape() ? config.transactions() : dice.below(2 * config.transactions());
    List<Tx> transactions = new ArrayList<>();
    while (transactions.size() < count && !spendable.isEmpty()) {
      transactions.add(enter(spend(height)));
    }
    long reward = REWARD + transactions.stream().mapToLong(Tx::fee).sum();
    // A miner may claim less than it is due.
    long claimed = dice.chance(0.05) ? reward - 1 : reward;
    transactions.add(
        0,
        enter(
            Tx.of(
                height,
                List.of(),
                split(claimed, funds ? BitcoinConfig.OUTPUTS_OF_FUNDING : 1),
                dice)));
    return transactions;
  }

  /** Takes the top block back. */
  void undo(BitcoinBlock block) {
    block.transactions().forEach(each -> spendable.addAll(each.spent()));
    spendable.removeIf(output -> output.height() == block.height());
  }

  private Tx enter(Tx transaction) {
    transaction.outputs().stream().filter(Output::isSpendable).forEach(spendable::add);
    return transaction;
  }

  private Tx spend(long height) {
    int inputs = config.mainnetShape() ? dice.pick(INPUTS) : dice.between(1, 3);
    List<Output> spent = new ArrayList<>();
    while (spent.size() < inputs && !spendable.isEmpty()) {
      // Half are of any age, and the others mostly young.
      int place =
          dice.chance(0.5)
              ? dice.below(spendable.size())
              : spendable.size()
                  - 1
                  - dice.below(Math.min(spendable.size(), 1 << dice.between(8, 17)));
      Collections.swap(spendable, place, spendable.size() - 1);
      spent.add(spendable.remove(spendable.size() - 1));
    }
    long sum = spent.stream().mapToLong(Output::amount).sum();
    long fee = Math.min(sum / 100, dice.between(200, 5_000));
    return Tx.of(
        height,
        spent,
        split(sum - fee, config.mainnetShape() ? dice.pick(OUTPUTS) : dice.between(1, 4)),
        dice);
  }

  private List<Tx.Payment> split(long sum, int outputs) {
    List<Tx.Payment> payments = new ArrayList<>();
    long left = sum;
    for (int more = outputs - 1; more >= 0; more--) {
      Script script = payee(more > 0);
      long share =
          script.kind() == Kind.NULLDATA
              ? Math.min(left, dice.below(2) * 546L)
              : left / (more + 1) * dice.between(1, 199) / 100;
      long amount = more == 0 ? left : share;
      payments.add(new Tx.Payment(script, amount));
      left -= amount;
    }
    return payments;
  }

  private Script payee(boolean mayBurn) {
    if (!regulars.isEmpty() && dice.chance(config.mainnetShape() ? 0.4 : 0.8)) {
      Script regular = config.mainnetShape() ? dice.pick(regulars) : dice.pickSkewed(regulars);
      return regular.kind() == Kind.PUBKEY && dice.chance(0.5) ? regular.hashed() : regular;
    }
    Kind kind = dice.pick(config.mainnetShape() ? KINDS : List.of(Kind.values()));
    Script script = Script.fresh(kind == Kind.NULLDATA && !mayBurn ? Kind.PUBKEYHASH : kind, dice);
    if (script.kind() != Kind.NULLDATA && regulars.size() < MAX_REGULARS) {
      regulars.add(script);
    }
    return script;
  }

  private static ImmutableList<Integer> repeated(int... pairs) {
    ImmutableList.Builder<Integer> values = ImmutableList.builder();
    for (int i = 0; i < pairs.length; i += 2) {
      values.addAll(Collections.nCopies(pairs[i + 1], pairs[i]));
    }
    return values.build();
  }
}
