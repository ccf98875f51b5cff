package io.chaintally.simnode.evm;

import static io.chaintally.simnode.evm.Hex.quantity;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import io.chaintally.simnode.Dice;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.web3j.crypto.Hash;

/** Fills a transaction with one of the shape's activities. */
final class Activities {
  private static final String TRANSFER_CALL = "0xa9059cbb";
  private static final String SWAP_CALL = "0x3593564c";
  private static final String OTHER_CALL = "0xac9650d8";
  private static final ImmutableList<String> OTHER_EVENTS =
      IntStream.range(0, 200)
          .mapToObj(i -> Hash.sha3String("Event" + i + "()"))
          .collect(ImmutableList.toImmutableList());

  private final Shape shape;
  private final World world;
  private final Dice dice;
  private final TokenMoves moves;
  private final List<String> pools;

  Activities(Shape shape, World world, TokenMoves moves) {
    this.shape = shape;
    this.world = world;
    this.moves = moves;
    dice = world.dice();
    pools = Stream.generate(() -> dice.hex(20)).limit(shape.maxTokens()).toList();
  }

  void perform(Draft draft, ImmutableListMultimap<TokenKind, Token> tokens) {
    switch (dice.pick(shape.activities().asList())) {
      case COIN_PAYMENT -> payCoins(draft, world.anyone());
      case INTERNAL_PAYMENT -> {
        draft.call(Addresses.ROUTER, OTHER_CALL, 3);
        BigInteger amount = draft.sendCoins();
        BigInteger part = dice.partOf(amount);
        draft.forward(world.anyone(), part);
        draft.forward(world.anyone(), amount.subtract(part));
      }
      case TOKEN_CALL ->
          pickToken(tokens)
              .ifPresentOrElse(
                  token -> callToken(draft, token), () -> payCoins(draft, world.anyone()));
      case SWAP -> swap(draft, tokens);
      case OTHER_CALL -> {
        draft.call(Addresses.ROUTER, OTHER_CALL, dice.between(2, 60));
        logOtherEvent(draft);
      }
      case FAILURE -> {
        draft.call(Addresses.ROUTER, SWAP_CALL, dice.between(4, 40));
        draft.fail();
      }
      case SELF_DESTRUCT -> {
        if (world.balance(Token.NATIVE, Addresses.SELF_DESTRUCTING).signum() == 0) {
          payCoins(draft, Addresses.SELF_DESTRUCTING);
        } else {
          draft.call(Addresses.FACTORY, OTHER_CALL, 2);
          draft.selfDestruct(Addresses.SELF_DESTRUCTING, world.anyone());
        }
      }
      case MALFORMED_LOG -> {
        draft.call(Addresses.JUNK, OTHER_CALL, 1);
        MalformedLogs.emit(draft, world);
      }
      case FALSE_WRAP -> {
        draft.call(Addresses.FALSE_WRAPPER, OTHER_CALL, 1);
        String event = dice.chance(0.7) ? Log.DEPOSIT : Log.WITHDRAWAL;
        String amount = Hex.words(quantity(dice.partOf(World.ONE_COIN)));
        draft.log(Addresses.FALSE_WRAPPER, amount, event, draft.sender());
      }
    }
  }

  private static void payCoins(Draft draft, String to) {
    draft.call(to, "0x", 0);
    draft.sendCoins();
  }

  private void callToken(Draft draft, Token token) {
    draft.call(token.address(), TRANSFER_CALL, 2);
    moves.move(draft, token);
  }

  private void swap(Draft draft, ImmutableListMultimap<TokenKind, Token> tokens) {
    draft.call(Addresses.ROUTER, SWAP_CALL, dice.between(4, 50));
    for (int hops = dice.between(1, 5); hops > 0; hops--) {
      pickToken(tokens).ifPresent(token -> moves.move(draft, token));
      if (dice.chance(0.935)) {
        logOtherEvent(draft);
      }
    }
  }

  private void logOtherEvent(Draft draft) {
    String[] topics = {dice.pickSkewed(OTHER_EVENTS), Addresses.ROUTER, draft.sender()};
    String data = Filler.words(dice, dice.between(1, 8));
    draft.log(dice.pickSkewed(pools), data, Arrays.copyOf(topics, dice.between(1, 3)));
  }

  private Optional<Token> pickToken(ImmutableListMultimap<TokenKind, Token> tokens) {
    List<Token> ofKind = tokens.get(dice.pick(shape.tokenUse().asList()));
    return ofKind.isEmpty() ? Optional.empty() : Optional.of(dice.pickSkewed(ofKind));
  }
}
