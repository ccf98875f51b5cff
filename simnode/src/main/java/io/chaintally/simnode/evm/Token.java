package io.chaintally.simnode.evm;

import java.math.BigInteger;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;

/** A token contract. A name, symbol or decimals that is null reverts when called. */
public record Token(
    String address,
    TokenKind kind,
    @Nullable String name,
    @Nullable String symbol,
    @Nullable Integer decimals,
    long creationHeight,
    boolean createdByFactory) {

  /** The token id of the chain's own coin. */
  public static final String NATIVE = "native";

  /** The interface that a contract implements. */
  public enum Standard {
    ERC20,
    ERC721,
    ERC1155
  }

  public Standard standard() {
    return switch (kind) {
      case ERC721 -> Standard.ERC721;
      case ERC1155 -> Standard.ERC1155;
      case ERC20,
          WRAPPER,
          GENESIS,
          SPAM,
          BYTES32_SYMBOL,
          NO_METADATA,
          HOSTILE_NAME,
          REBASING,
          FEE_ON_TRANSFER ->
          Standard.ERC20;
    };
  }

  /** Whether summing its logs from the genesis block on gives its balances. */
  public boolean logsExplainBalances() {
    return !EnumSet.of(
            TokenKind.GENESIS, TokenKind.SPAM, TokenKind.REBASING, TokenKind.FEE_ON_TRANSFER)
        .contains(kind);
  }

  /** The token id of one item of an ERC-1155 contract. */
  String item(BigInteger id) {
    return address + ":" + id;
  }

  BigInteger wholeUnits(long count) {
    return BigInteger.TEN.pow(decimals == null ? 0 : decimals).multiply(BigInteger.valueOf(count));
  }
}
