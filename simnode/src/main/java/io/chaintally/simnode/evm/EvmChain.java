package io.chaintally.simnode.evm;

import static com.google.common.base.Preconditions.checkArgument;

import java.math.BigInteger;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.web3j.crypto.Hash;

/**
 * A seeded chain that knows its own balances. The same configuration and the same calls give the
 * same bytes. Thread-safe: a reader sees a reorganisation whole or not at all.
 */
public final class EvmChain {
  private final ChainConfig config;
  private final Miner miner;
  private final History history;
  private final Block genesis;

  /** A chain of just its genesis block. */
  public EvmChain(ChainConfig config) {
    this.config = config;
    World world = new World(config);
    miner = new Miner(config, world);
    history = new History(world.state(), config.history());
    genesis = Genesis.create(config, world);
    history.append(genesis);
  }

  public ChainConfig config() {
    return config;
  }

  public synchronized void mine(int blocks) {
    for (int i = 0; i < blocks; i++) {
      history.append(miner.mineOn(history.head()));
    }
  }

  /** Mines a block without a log, after which every balance of a rebasing token is 1/64 larger. */
  public synchronized void mineRebase() {
    var balances = head().balances();
    List<Token> rebasing = head().tokens(TokenKind.REBASING);
    mineSilently(
        world -> {
          for (Token token : rebasing) {
            balances
                .getOrDefault(token.address(), Map.of())
                .forEach(
                    (holder, held) ->
                        world.move(token.address(), Addresses.ZERO, holder, held.shiftRight(6)));
          }
        });
  }

  /** Mines a block that mints a token or the coin, which no log and no state diff tells of. */
  public synchronized void mineSilentMint(String token, String holder, BigInteger amount) {
    mineSilently(world -> world.move(token, Addresses.ZERO, holder, amount));
  }

  /** Mines a block with one call, in which a contract logs an event that has only these numbers. */
  public synchronized void mineEvent(String contract, String signature, BigInteger... arguments) {
    mineLog(
        contract,
        Hex.words(Stream.of(arguments).map(Hex::quantity).toList()),
        Hash.sha3String(signature));
  }

  /** The same with any data and topics, as hex. */
  public synchronized void mineLog(String contract, String data, String... topics) {
    history.append(
        miner.mineCall(
            history.head(),
            draft -> {
              draft.call(contract, "0x55f804b3", 0);
              draft.log(contract, data, topics);
            }));
  }

  /** Orphans the newest {@code depth} blocks and mines others in their place. */
  public synchronized void reorganise(int depth, int replacementLength) {
    history.orphan(depth);
    mine(replacementLength);
  }

  /** From now on blocks carry this clock's time, or their parent's if that is later. */
  public synchronized void follow(Clock clock) {
    miner.follow(clock);
  }

  public long height() {
    return query(History::head).height();
  }

  /** The greatest height ever reached, from which the node counts finality. */
  public long peakHeight() {
    return query(History::peakHeight);
  }

  public Ledger head() {
    return new Ledger(this, query(History::head));
  }

  /** The canonical block at this height. */
  public Ledger at(long height) {
    return ledger(query(blocks -> blocks.at(height)), height);
  }

  /** Any block, orphaned or not. */
  public Ledger at(String hash) {
    return ledger(query(blocks -> blocks.at(hash)), hash);
  }

  /** Every block ever mined at this height, oldest first. */
  public List<String> hashesAt(long height) {
    return query(blocks -> blocks.hashesAt(height));
  }

  /** The genesis file, as geth reads it. */
  public String genesisJson() {
    return Genesis.toJson(config, genesis).toPrettyString();
  }

  synchronized <T> T query(Function<History, T> question) {
    return question.apply(history);
  }

  private void mineSilently(Consumer<World> change) {
    history.append(miner.mineSilently(history.head(), change));
  }

  private Ledger ledger(Optional<Block> block, Object name) {
    checkArgument(block.isPresent(), "There is no block %s", name);
    return new Ledger(this, block.orElseThrow());
  }
}
