package io.chaintally.simnode.evm;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.chaintally.simnode.Dice;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What the makers of transactions share: chance, the state, and who there is to choose from. */
final class World {
  static final BigInteger ONE_COIN = BigInteger.TEN.pow(18);
  private static final int TRIES = 6;
  private static final double NEWCOMERS = 0.86;

  private final Dice dice;
  private final State state = new State();
  private final List<String> accounts;
  private final List<String> funded;

  // Only hints, checked against the state, so a reorganisation need not undo them.
  private final ListMultimap<String, String> pastHolders = ArrayListMultimap.create();
  private final Set<Slot> everHeld = new HashSet<>();

  World(ChainConfig config) {
    dice = new Dice(config.seed());
    accounts = Stream.generate(() -> dice.hex(20)).limit(config.shape().accounts()).toList();
    funded = accounts.subList(0, config.shape().fundedAccounts());
  }

  Dice dice() {
    return dice;
  }

  State state() {
    return state;
  }

  List<String> funded() {
    return funded;
  }

  String anyone() {
    return dice.pick(accounts);
  }

  /** Someone with at least two coins. */
  String payer() {
    String payer = pickFavouringRegulars(funded);
    boolean canPay = state.get(Slot.coins(payer)).compareTo(ONE_COIN.shiftLeft(1)) >= 0;
    return canPay ? payer : Addresses.TREASURY;
  }

  Optional<String> holder(String token) {
    List<String> candidates = pastHolders.get(token);
    for (int i = 0; i < TRIES && !candidates.isEmpty(); i++) {
      String candidate = pickFavouringRegulars(candidates);
      if (balance(token, candidate).signum() > 0) {
        return Optional.of(candidate);
      }
    }
    return Optional.empty();
  }

  String recipient(String token) {
    List<String> known = pastHolders.get(token);
    return known.isEmpty() || dice.chance(NEWCOMERS) ? anyone() : dice.pickSkewed(known);
  }

  BigInteger balance(String token, String holder) {
    return state.get(Slot.balance(token, holder));
  }

  /** Moves a token or the coin. The zero address stands for minting and burning. */
  void move(String token, String from, String to, BigInteger amount) {
    if (from.equals(Addresses.ZERO)) {
      state.add(Slot.supply(token), amount);
    } else {
      state.add(Slot.balance(token, from), amount.negate());
    }
    if (to.equals(Addresses.ZERO)) {
      state.add(Slot.supply(token), amount.negate());
    } else {
      Slot slot = Slot.balance(token, to);
      state.add(slot, amount);
      if (!token.equals(Token.NATIVE) && everHeld.add(slot)) {
        pastHolders.put(token, to);
      }
    }
  }

  void install(String contract) {
    state.set(Slot.hasCode(contract), BigInteger.ONE);
    state.set(Slot.nonce(contract), BigInteger.ONE);
  }

  private String pickFavouringRegulars(List<String> addresses) {
    return dice.chance(0.5) ? dice.pickSkewed(addresses) : dice.pick(addresses);
  }
}
