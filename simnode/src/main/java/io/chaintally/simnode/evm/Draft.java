package io.chaintally.simnode.evm;

import static java.util.Objects.requireNonNull;

import io.chaintally.simnode.Dice;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A transaction while it runs: it changes the state and notes what a node would report. */
final class Draft {
  private final World world;
  private final String hash;
  private final String sender;
  private final List<Log> logs = new ArrayList<>();
  private final List<Transfer> transfers = new ArrayList<>();
  private final Map<String, AccountChange.Account> touched = new LinkedHashMap<>();
  private @Nullable String target;
  private @Nullable String created;
  private @Nullable String destroyed;
  private BigInteger value = BigInteger.ZERO;
  private String input = "0x";
  private int fillerWords;
  private boolean succeeded = true;

  Draft(World world, long height) {
    this.world = world;
    hash = Transaction.newHash(world.dice(), height);
    sender = world.payer();
    touch(sender);
  }

  String sender() {
    return sender;
  }

  void call(String target, String input, int fillerWords) {
    this.target = target;
    this.input = input;
    this.fillerWords = fillerWords;
  }

  void create(String contract, boolean byFactory) {
    if (byFactory) {
      call(Addresses.FACTORY, "0x9c4ae2d0", 8);
      touch(Addresses.FACTORY);
      world.state().add(Slot.nonce(Addresses.FACTORY), BigInteger.ONE);
    } else {
      created = contract;
      input = AccountChange.CODE;
      fillerWords = 60;
    }
    touch(contract);
    world.install(contract);
  }

  /** Sends some of the sender's coins with the call, keeping enough for the fee. */
  BigInteger sendCoins() {
    BigInteger spare = world.balance(Token.NATIVE, sender).subtract(World.ONE_COIN);
    BigInteger most = spare.min(World.ONE_COIN.shiftLeft(world.dice().below(6)));
    BigInteger amount = world.dice().partOf(most);
    value = value.add(amount);
    pay(sender, target(), amount);
    return amount;
  }

  /** The called contract passes coins on. */
  void forward(String to, BigInteger amount) {
    pay(target(), to, amount);
  }

  void pay(String from, String to, BigInteger amount) {
    touch(from);
    touch(to);
    world.move(Token.NATIVE, from, to, amount);
  }

  void selfDestruct(String contract, String heir) {
    pay(contract, heir, world.balance(Token.NATIVE, contract));
    destroyed = contract;
  }

  /** The call reverts, so the value that it names never moves. */
  void fail() {
    value = world.dice().partOf(World.ONE_COIN);
    succeeded = false;
  }

  void log(String contract, String data, String... topics) {
    logs.add(new Log(contract, List.of(topics), data));
  }

  void transfer(String token, String from, String to, BigInteger amount) {
    world.move(token, from, to, amount);
    claimTransfer(token, from, to, amount);
  }

  /** Notes a transfer that a log tells of, without moving anything. */
  void claimTransfer(String token, String from, String to, BigInteger amount) {
    transfers.add(new Transfer(hash, token, from, to, amount));
  }

  /** Pays the tip to the miner and burns the base fee. */
  Transaction finish(String miner, long baseFee) {
    Dice dice = world.dice();
    long gas = 21_000 + (input.equals("0x") ? 0 : dice.between(5_000, 40_000) * (1L + logs.size()));
    long tip = dice.chance(0.6) ? dice.below(5) * 500_000_000L : dice.below(2_000_000_000);
    pay(sender, miner, BigInteger.valueOf(gas * tip));
    pay(sender, Addresses.ZERO, BigInteger.valueOf(gas * baseFee));
    long nonce = world.state().get(Slot.nonce(sender)).longValueExact();
    world.state().add(Slot.nonce(sender), BigInteger.ONE);
    return new Transaction(
        hash,
        dice.nextSeed(),
        sender,
        target,
        nonce,
        value,
        input,
        fillerWords,
        gas,
        tip,
        succeeded,
        created,
        List.copyOf(logs),
        List.copyOf(transfers),
        accountChanges());
  }

  private List<AccountChange> accountChanges() {
    List<AccountChange> changes = new ArrayList<>();
    touched.forEach(
        (address, before) -> {
          var after = AccountChange.Account.read(world.state(), address);
          if (!after.equals(before)) {
            changes.add(new AccountChange(address, before, after, address.equals(destroyed)));
          }
        });
    return List.copyOf(changes);
  }

  private String target() {
    return requireNonNull(target, "Only a call can carry coins");
  }

  private void touch(String address) {
    touched.computeIfAbsent(address, key -> AccountChange.Account.read(world.state(), key));
  }
}
