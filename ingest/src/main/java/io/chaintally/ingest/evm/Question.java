package io.chaintally.ingest.evm;

import io.chaintally.chains.evm.EvmAsset;
import io.chaintally.chains.evm.EvmAsset.Standard;
import io.chaintally.ingest.rpc.Call;
import java.math.BigInteger;
import java.util.Map;
import org.web3j.utils.Numeric;

/**
 * A number to read from the state after one block.
 *
 * @param input the call's data, or for the native coin the account
 */
public record Question(BlockId block, EvmAsset asset, String input) {
  public record BlockId(long height, String hash) {
    Object parameter() {
      return Map.of("blockHash", hash);
    }
  }

  private static final String BALANCE_OF = "0x70a08231";
  private static final String BALANCE_OF_ITEM = "0x00fdd58e";
  private static final String TOTAL_SUPPLY = "0x18160ddd";
  private static final String TOTAL_SUPPLY_OF_ITEM = "0xbd85b039";
  private static final String DECIMALS = "0x313ce567";

  public static Question balance(BlockId block, EvmAsset asset, String holder) {
    if (asset.standard() == Standard.NATIVE) {
      return new Question(block, asset, holder);
    }
    String account = "0".repeat(24) + holder.substring(2);
    BigInteger item = asset.item();
    return new Question(
        block, asset, item == null ? BALANCE_OF + account : BALANCE_OF_ITEM + account + word(item));
  }

  /** Not for the native coin, whose supply no node tells. */
  public static Question supply(BlockId block, EvmAsset token) {
    BigInteger item = token.item();
    return new Question(
        block, token, item == null ? TOTAL_SUPPLY : TOTAL_SUPPLY_OF_ITEM + word(item));
  }

  static Question decimals(BlockId block, EvmAsset token) {
    return new Question(block, token, DECIMALS);
  }

  boolean isNative() {
    return asset.standard() == Standard.NATIVE;
  }

  Call call() {
    return isNative()
        ? Call.of("eth_getBalance", input, block.parameter())
        : ContractCalls.call(asset.contract(), input, ContractCalls.GAS, block.parameter());
  }

  private static String word(BigInteger value) {
    return Numeric.toHexStringNoPrefixZeroPadded(value, 2 * ContractCalls.WORD);
  }
}
