package io.chaintally.chains.evm;

import io.chaintally.avro.EvmContract;
import io.chaintally.chains.ChainFormat;
import java.math.BigInteger;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Something that an address can hold, in the terms in which a node is asked for it.
 *
 * @param contract empty for the native coin
 * @param item the id within an ERC-1155 contract
 */
public record EvmAsset(Standard standard, String contract, @Nullable BigInteger item) {
  public static final EvmAsset COIN = new EvmAsset(Standard.NATIVE, "", null);

  private static final String CRYPTOKITTIES = "0x06012c8cf97bead5deae237070f9587f8e7a266d";

  public enum Standard {
    NATIVE,
    ERC20,
    ERC721,
    ERC1155;

    private final String label = name().toLowerCase(Locale.ROOT);

    public String label() {
      return label;
    }
  }

  /** What a log moves, or null if it moves no token after all. */
  public static @Nullable EvmAsset movedBy(
      TokenMove move, long chainId, boolean wrapsCoin, @Nullable Integer decimals) {
    Standard standard =
        switch (move.shape()) {
          case ERC20 -> Standard.ERC20;
          case ERC721 -> Standard.ERC721;
          case ERC1155_SINGLE, ERC1155_BATCH -> Standard.ERC1155;
          case DEPOSIT, WITHDRAWAL -> wrapsCoin ? Standard.ERC20 : null;
          case UNINDEXED -> {
            if (chainId == 1 && move.contract().equals(CRYPTOKITTIES)) {
              yield Standard.ERC721;
            }
            // Such a log's last word is an amount only if the token has fractions.
            yield hasFractions(decimals) ? Standard.ERC20 : null;
          }
          case MALFORMED, OTHER -> null;
        };
    return standard == null
        ? null
        : new EvmAsset(standard, move.contract(), standard == Standard.ERC1155 ? move.id() : null);
  }

  /** Whether the scope leaves out this move of a contract that it has. */
  public static boolean isLeftOut(TokenMove move, EvmContract contract) {
    boolean hasId =
        move.shape() == LogShape.ERC1155_SINGLE || move.shape() == LogShape.ERC1155_BATCH;
    return hasId
        && contract.getItems() != null
        && !contract.getItems().contains(String.valueOf(move.id()));
  }

  /** The asset behind a token as the index lists it. */
  public static EvmAsset listedAs(String id, String standardLabel) {
    Standard standard = Standard.valueOf(standardLabel.toUpperCase(Locale.ROOT));
    if (standard == Standard.NATIVE) {
      return COIN;
    }
    int colon = id.indexOf(':');
    return new EvmAsset(
        standard,
        colon < 0 ? id : id.substring(0, colon),
        standard == Standard.ERC1155 ? new BigInteger(id.substring(colon + 1)) : null);
  }

  /**
   * Whether balanceOf can be taken for this token's. A contract that logs both ERC-20 and ERC-721
   * is two tokens with one balanceOf, which the second gets only if it is an ERC-20 with fractions.
   */
  public static boolean isReadable(String id, @Nullable Integer decimals) {
    return !id.endsWith(":erc721") && (!id.endsWith(":erc20") || hasFractions(decimals));
  }

  public static boolean hasFractions(@Nullable Integer decimals) {
    return decimals != null && decimals > 0;
  }

  /** Its token id, with the suffix that the first token of a contract is listed without. */
  public String fullId() {
    if (standard == Standard.NATIVE) {
      return ChainFormat.NATIVE;
    }
    return contract + ":" + (item != null ? item : standard.label());
  }
}
