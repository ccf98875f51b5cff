package io.chaintally.simnode.evm;

import com.google.common.collect.ImmutableMultiset;
import java.util.EnumSet;

/**
 * What a chain's blocks are like.
 *
 * @param transactions the mean of a block that is not empty
 * @param emptyBlocks the share of blocks without transactions
 * @param accounts how many addresses take part; {@code fundedAccounts} of them start with coins
 * @param launches the share of transactions that create a token, until there are {@code maxTokens}
 * @param activities what transactions do, by weight
 * @param tokenUse which kinds of token they move, by weight
 * @param irregularTime whether a block comes zero, one or two intervals after its parent
 */
public record Shape(
    int transactions,
    double emptyBlocks,
    int withdrawals,
    int accounts,
    int fundedAccounts,
    int maxTokens,
    double launches,
    ImmutableMultiset<Activity> activities,
    ImmutableMultiset<TokenKind> tokenUse,
    boolean irregularTime) {

  static Shape small() {
    var activities = ImmutableMultiset.<Activity>builder().add(Activity.values());
    activities.addCopies(Activity.TOKEN_CALL, 7).addCopies(Activity.SWAP, 3);
    var tokenUse =
        ImmutableMultiset.<TokenKind>builder()
            .addAll(EnumSet.range(TokenKind.ERC20, TokenKind.HOSTILE_NAME));
    tokenUse.addCopies(TokenKind.ERC20, 6).add(TokenKind.ERC721, TokenKind.ERC1155);
    tokenUse.addCopies(TokenKind.WRAPPER, 2);
    return new Shape(10, 0.1, 2, 40, 24, 80, 0.03, activities.build(), tokenUse.build(), true);
  }

  static Shape demo() {
    var tokenUse =
        ImmutableMultiset.<TokenKind>builder()
            .addCopies(TokenKind.ERC20, 36)
            .addCopies(TokenKind.WRAPPER, 6)
            .addCopies(TokenKind.ERC721, 4)
            .addCopies(TokenKind.ERC1155, 3)
            .add(TokenKind.GENESIS)
            .build();
    return new Shape(24, 0.02, 2, 4_000, 1_000, 36, 0.01, everyday(), tokenUse, false);
  }

  static Shape mainnet() {
    var tokenUse =
        ImmutableMultiset.<TokenKind>builder()
            .addCopies(TokenKind.ERC20, 24)
            .add(TokenKind.ERC721)
            .build();
    return new Shape(223, 0, 16, 200_000, 20_000, 2_000, 0.01, everyday(), tokenUse, false);
  }

  Shape withTokens(TokenKind... kinds) {
    var more =
        ImmutableMultiset.<TokenKind>builder().addAll(tokenUse).add(kinds).add(kinds).build();
    return new Shape(
        transactions,
        emptyBlocks,
        withdrawals,
        accounts,
        fundedAccounts,
        maxTokens,
        launches,
        activities,
        more,
        irregularTime);
  }

  private static ImmutableMultiset<Activity> everyday() {
    return ImmutableMultiset.<Activity>builder()
        .addCopies(Activity.COIN_PAYMENT, 20)
        .addCopies(Activity.INTERNAL_PAYMENT, 4)
        .addCopies(Activity.TOKEN_CALL, 33)
        .addCopies(Activity.SWAP, 34)
        .addCopies(Activity.OTHER_CALL, 7)
        .addCopies(Activity.FAILURE, 2)
        .build();
  }
}
