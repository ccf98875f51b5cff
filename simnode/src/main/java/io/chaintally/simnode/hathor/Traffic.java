package io.chaintally.simnode.hathor;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import io.chaintally.simnode.Dice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.bitcoinj.base.Base58;
import org.jspecify.annotations.Nullable;

/** What the people and the miners do. */
final class Traffic {
  private static final int P2PKH_VERSION = 0x28;
  private static final long PREMINE = 100_000_000_000L;
  private static final long REWARD = 6_400;
  private static final int MINERS = 5;
  private static final int TRIES = 30;
  private static final int MAX_DEPTH = 3;
  private static final ImmutableList<String> NAMES =
      ImmutableList.of("Amber", "Basalt, polished", "Cedar", "Dune", "Ébène", "Flint", "Garnet");

  private final HathorConfig config;
  private final Dag dag;
  private final Dice dice;
  private final List<String> people = new ArrayList<>();
  private final List<Vertex> makers = new ArrayList<>();

  /** What the last conflict voided, each before its parents. */
  private List<Vertex> losers = new ArrayList<>();

  private long clock;

  Traffic(HathorConfig config, Dag dag) {
    this.config = config;
    this.dag = dag;
    dice = new Dice(config.seed());
    clock = config.genesis().getEpochSecond();
    while (people.size() < config.people()) {
      people.add(Base58.encodeChecked(P2PKH_VERSION, HexFormat.of().parseHex(hex(20))));
    }
    Vertex genesis = new Vertex(hex(32), Vertex.BLOCK, clock);
    for (int i = 0; i < 20; i++) {
      genesis.pay(people.get(people.size() - 1 - i), Output.HTR, PREMINE / 20);
    }
    dag.extend(genesis);
    dag.accept(genesis);
  }

  List<Vertex> makers() {
    return makers;
  }

  void play(Move move) {
    clock += config.pace().toSeconds();
    switch (move) {
      case MINE -> mine();
      case PAY -> submit(payment(coin(output -> !output.isAuthority)));
      case PAY_LOCKED -> payLocked();
      case CREATE_TOKEN -> createToken();
      case MINT_OR_MELT -> mintOrMelt();
      case CALL_CONTRACT -> callContract();
      case LOSE_CONFLICT -> conflict(false);
      case WIN_CONFLICT -> conflict(true);
      case REVERSE_CONFLICT -> reverseConflict();
      case REORGANISE -> reorganise(false);
      case REORGANISE_SHORTER -> reorganise(true);
    }
  }

  Move choose() {
    if (dice.chance(config.blockShare())) {
      return Move.MINE;
    }
    if (dice.chance(config.oddShare() / (1 - config.blockShare()))) {
      return dice.pick(Move.ODD);
    }
    return dice.chance(0.1) ? Move.PAY_LOCKED : Move.PAY;
  }

  private void mine() {
    Vertex block = blockOn(dag.bestChain.get(dag.bestChain.size() - 1));
    dag.extend(block);
    dag.accept(block);
  }

  private Vertex blockOn(Vertex parent) {
    Vertex block = new Vertex(hex(32), Vertex.BLOCK, Math.max(clock, parent.timestamp + 1));
    block.height = parent.height + 1;
    block.pay(dice.pickSkewed(people.subList(0, MINERS)), Output.HTR, REWARD);
    return block;
  }

  /** Now and then it was signed a while ago. */
  private Vertex transaction(int version) {
    long age = dice.chance(0.1) ? dice.below(20) * config.pace().toSeconds() : 0;
    return new Vertex(hex(32), version, clock - age);
  }

  private @Nullable Vertex payment(@Nullable Output coin) {
    if (coin == null) {
      return null;
    }
    Vertex payment = transaction(Vertex.TRANSACTION);
    payment.spend(coin);
    long total = coin.value;
    Output more = dice.chance(0.4) ? coin(each -> isLike(each, coin), 3) : null;
    if (more != null) {
      payment.spend(more);
      total += more.value;
    }
    long sent = dice.chance(0.1) ? total : 1 + total * dice.below(1_000) / 2_000;
    payment.pay(someone(), coin.uid, sent);
    giveChange(payment, coin, total - sent);
    return payment;
  }

  private static boolean isLike(Output other, Output coin) {
    return !other.equals(coin) && !other.isAuthority && other.uid.equals(coin.uid);
  }

  private void payLocked() {
    Vertex payment = payment(coin(output -> !output.isAuthority));
    if (payment != null) {
      int moves = dice.chance(0.3) ? 1_000_000 : dice.between(0, 60);
      payment.outputs.get(0).timelock = clock + moves * config.pace().toSeconds();
    }
    submit(payment);
  }

  private void createToken() {
    Output funds = htr();
    if (funds == null) {
      mine();
      return;
    }
    Vertex creation = transaction(Vertex.TOKEN_CREATION);
    creation.spend(funds);
    CustomToken token = newToken(creation, creation.hash, dice.chance(0.25));
    long minted = token.isNft() ? dice.between(1, 20) : 100L * dice.between(1, 1_000);
    long cost = token.version() == 1 ? (minted + 99) / 100 : 1;
    if (token.isNft()) {
      creation.pay(null, Output.HTR, 1);
      cost++;
    }
    creation.pay(funds.address, token.uid(), minted);
    creation.pay(funds.address, token.uid(), 1).isAuthority = true;
    creation.pay(someone(), token.uid(), 2).isAuthority = true;
    giveChange(creation, funds, funds.value - cost);
    submit(creation);
  }

  private CustomToken newToken(Vertex maker, String uid, boolean isNft) {
    String name = dice.pick(NAMES);
    String symbol = name.substring(0, 2).toUpperCase(Locale.ROOT) + makers.size() % 100;
    maker.token = new CustomToken(uid, name, symbol, isNft ? 1 : dice.between(1, 2), isNft);
    makers.add(maker);
    return maker.token;
  }

  /**
   * A melt takes the whole coin, so that only the inputs have its token if the right is given up.
   */
  private void mintOrMelt() {
    Output authority = coin(output -> output.isAuthority);
    if (authority == null) {
      mine();
      return;
    }
    boolean mints = authority.value == 1;
    Output coin = mints ? htr() : coin(output -> isLike(output, authority), 300);
    Vertex change = transaction(Vertex.TRANSACTION);
    change.spend(authority);
    if (coin != null) {
      change.spend(coin);
      if (mints) {
        change.pay(someone(), authority.uid, 50_000);
      }
      change.pay(coin.address, Output.HTR, mints ? coin.value - 500 : 1 + coin.value / 100);
    }
    if (coin == null || dice.chance(0.7)) {
      change.pay(someone(), authority.uid, authority.value).isAuthority = true;
    }
    submit(change);
  }

  /** What a contract takes or gives shows only as a difference between inputs and outputs. */
  private void callContract() {
    Output funds = htr();
    if (funds == null) {
      mine();
      return;
    }
    Vertex call = transaction(Vertex.TRANSACTION);
    call.spend(funds);
    call.method = dice.pick(List.of("deposit", "withdraw", "create_token"));
    call.failsToExecute = dice.chance(0.25);
    giveChange(call, funds, funds.value + (call.method.equals("withdraw") ? 700 : -1_000));
    if (call.method.equals("create_token")) {
      call.pay(someone(), newToken(call, hex(32), false).uid(), 90_000);
    }
    submit(call);
  }

  private void conflict(boolean wins) {
    Vertex rival = dag.all.get(Math.max(0, dag.all.size() - 1 - dice.below(12)));
    if (!rival.counts || rival.inputs.isEmpty() || rival.inputs.get(0).isAuthority) {
      mine();
      return;
    }
    Output disputed = rival.inputs.get(0);
    Vertex second = transaction(Vertex.TRANSACTION);
    second.spend(disputed);
    second.pay(someone(), disputed.uid, disputed.value);
    losers = new ArrayList<>();
    if (wins) {
      dag.cancel(rival, losers);
      dag.count(second);
    } else {
      losers.add(second);
    }
    dag.accept(second);
  }

  /** A block confirms the losers of the last conflict, as far as they can still count. */
  private void reverseConflict() {
    for (Vertex loser : Lists.reverse(losers)) {
      if (!loser.counts && !loser.removed && !loser.failsToExecute && hasItsInputs(loser)) {
        loser.inputs.forEach(this::free);
        // Freeing one input can void what made another.
        if (hasItsInputs(loser)) {
          loser.firstBlock = null;
          dag.count(loser);
        }
      }
    }
    losers = new ArrayList<>();
    mine();
  }

  private boolean hasItsInputs(Vertex vertex) {
    return vertex.inputs.stream()
        .allMatch(each -> each.vertex.counts && !dag.isLocked(each, clock));
  }

  private void free(Output output) {
    if (output.spender != null) {
      dag.cancel(output.spender, new ArrayList<>());
    }
  }

  private void reorganise(boolean shorter) {
    int depth = dice.between(shorter ? 2 : 1, MAX_DEPTH);
    if (dag.bestHeight() <= depth) {
      mine();
      return;
    }
    if (shorter) {
      spendNewestReward();
    }
    Vertex parent = dag.bestChain.get(dag.bestChain.size() - 1 - depth);
    List<Vertex> branch = new ArrayList<>();
    for (int left = shorter ? 1 : depth + 1; left > 0; left--) {
      parent = blockOn(parent);
      branch.add(parent);
      if (left > 1) {
        dag.accept(parent);
      }
    }
    dag.reorganise(depth, branch);
  }

  /** The shorter chain locks it again, so the node removes the payment. */
  private void spendNewestReward() {
    long height = dag.bestHeight() - config.rewardLock();
    Output reward = height > 0 ? dag.bestChain.get((int) height).outputs.get(0) : null;
    if (reward != null && reward.isUnspent()) {
      submit(payment(reward));
    }
  }

  /** Mines instead if there was nothing to spend. */
  private void submit(@Nullable Vertex transaction) {
    if (transaction == null) {
      mine();
    } else {
      dag.count(transaction);
      dag.accept(transaction);
    }
  }

  private static void giveChange(Vertex transaction, Output from, long change) {
    if (change > 0) {
      transaction.pay(from.address, from.uid, change);
    }
  }

  private @Nullable Output htr() {
    return coin(output -> output.uid.equals(Output.HTR) && output.value > 2_000);
  }

  private @Nullable Output coin(Predicate<Output> suits) {
    return coin(suits, TRIES);
  }

  private @Nullable Output coin(Predicate<Output> suits, int tries) {
    List<Output> all = dag.candidates;
    for (int left = tries; left > 0 && !all.isEmpty(); left--) {
      int at = dice.below(all.size());
      Output output = all.get(at);
      if (!output.isUnspent() || output.address == null) {
        Collections.swap(all, at, all.size() - 1);
        all.remove(all.size() - 1);
      } else if (!dag.isLocked(output, clock) && suits.test(output)) {
        return output;
      }
    }
    return null;
  }

  private String someone() {
    return dice.chance(0.5) ? dice.pickSkewed(people) : dice.pick(people);
  }

  private String hex(int bytes) {
    return dice.hex(bytes).substring(2);
  }
}
