package io.chaintally.simnode.evm;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.chaintally.simnode.Dice;
import java.util.List;
import java.util.Optional;

/** Creates tokens: soon one of each kind in use, then ordinary ones now and then. */
final class Launches {
  private static final ImmutableSet<TokenKind> ORDINARY =
      ImmutableSet.of(TokenKind.ERC20, TokenKind.ERC721, TokenKind.ERC1155);

  private final Shape shape;
  private final Dice dice;
  private final TokenMoves moves;
  private final List<TokenKind> ordinaryByWeight;

  Launches(Shape shape, Dice dice, TokenMoves moves) {
    this.shape = shape;
    this.dice = dice;
    this.moves = moves;
    ordinaryByWeight = shape.tokenUse().stream().filter(ORDINARY::contains).toList();
  }

  boolean isDue(ImmutableListMultimap<TokenKind, Token> tokens) {
    if (missingKind(tokens).isPresent()) {
      return dice.chance(0.5);
    }
    return tokens.size() < shape.maxTokens() && dice.chance(shape.launches());
  }

  /** Returns the tokens with the new one. */
  ImmutableListMultimap<TokenKind, Token> launch(
      Draft draft, ImmutableListMultimap<TokenKind, Token> tokens, long height) {
    TokenKind kind = missingKind(tokens).orElseGet(() -> dice.pick(ordinaryByWeight));
    boolean wrapper = kind == TokenKind.WRAPPER;
    boolean byFactory = !wrapper && dice.chance(0.4);
    String address = wrapper ? Addresses.WRAPPER : dice.hex(20);
    Token token = TokenCatalogue.create(kind, tokens.get(kind).size(), address, height, byFactory);
    draft.create(address, byFactory);
    if (!wrapper) {
      // The constructor mints.
      moves.move(draft, token);
    }
    return ImmutableListMultimap.<TokenKind, Token>builder()
        .putAll(tokens)
        .put(kind, token)
        .build();
  }

  private Optional<TokenKind> missingKind(ImmutableListMultimap<TokenKind, Token> tokens) {
    return Sets.difference(shape.tokenUse().elementSet(), tokens.keySet()).stream().findFirst();
  }
}
