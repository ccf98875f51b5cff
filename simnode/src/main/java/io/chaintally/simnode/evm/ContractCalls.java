package io.chaintally.simnode.evm;

import static io.chaintally.simnode.evm.Hex.quantity;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.chaintally.simnode.RpcError;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Answers eth_call as the token contracts would. */
final class ContractCalls {
  private static final String NAME = "0x06fdde03";
  private static final String SYMBOL = "0x95d89b41";
  private static final String DECIMALS = "0x313ce567";
  private static final String TOTAL_SUPPLY = "0x18160ddd";
  private static final String BALANCE_OF = "0x70a08231";
  private static final String BALANCE_OF_ITEM = "0x00fdd58e";
  private static final String TOKEN_URI = "0xc87b56dd";
  private static final String URI = "0x0e89341c";

  private ContractCalls() {}

  static String answer(StateAtBlock state, String contract, String input) {
    if (state.read(Slot.hasCode(contract)).signum() == 0) {
      return "0x";
    }
    if (contract.equals(Addresses.MULTICALL)) {
      return Multicall.answer(state, input);
    }
    Token token = state.token(contract).orElseThrow(ContractCalls::reverted);
    boolean hasItems = token.standard() == Token.Standard.ERC1155;
    String result =
        switch (input.substring(0, Math.min(10, input.length()))) {
          case NAME -> string(token.name());
          case SYMBOL -> symbol(token);
          case DECIMALS -> token.decimals() == null ? null : Hex.words(quantity(token.decimals()));
          case TOTAL_SUPPLY -> hasItems ? null : number(state.supply(contract));
          case BALANCE_OF -> hasItems ? null : number(state.balance(contract, holder(input)));
          case BALANCE_OF_ITEM -> hasItems ? itemBalance(state, token, input) : null;
          case TOKEN_URI -> isOwned(state, token, input) ? uri(token, input) : null;
          case URI -> hasItems ? uri(token, input) : null;
          default -> null;
        };
    if (result == null) {
      throw reverted();
    }
    return result;
  }

  private static String itemBalance(StateAtBlock state, Token token, String input) {
    String item = token.item(new BigInteger(argument(input, 1), 16));
    return number(state.balance(item, holder(input)));
  }

  private static boolean isOwned(StateAtBlock state, Token token, String input) {
    String id = quantity(new BigInteger(argument(input, 0), 16));
    return state.read(Slot.owner(token.address(), id)).signum() != 0;
  }

  private static @Nullable String uri(Token token, String input) {
    return string(Artwork.of(token, new BigInteger(argument(input, 0), 16)).uri());
  }

  private static @Nullable String symbol(Token token) {
    return token.kind() == TokenKind.BYTES32_SYMBOL
        ? Hex.paddedText(requireNonNull(token.symbol()))
        : string(token.symbol());
  }

  private static @Nullable String string(@Nullable String text) {
    return text == null
        ? null
        : Hex.join(Hex.words("0x20", quantity(text.getBytes(UTF_8).length)), Hex.paddedText(text));
  }

  private static String number(BigInteger value) {
    return Hex.words(quantity(value));
  }

  private static String holder(String input) {
    return "0x" + argument(input, 0).substring(24);
  }

  private static String argument(String input, int index) {
    int start = 10 + 64 * index;
    if (input.length() < start + 64) {
      throw reverted();
    }
    return input.substring(start, start + 64);
  }

  static RpcError reverted() {
    return RpcError.server("execution reverted");
  }
}
