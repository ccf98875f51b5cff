package io.chaintally.app.anvil;

import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.util.List;
import org.web3j.utils.Numeric;

/**
 * A token, and the views through which its contract tells balances and supply.
 *
 * @param item the last argument of both views, if they take one
 */
record Asset(
    String id,
    String standard,
    String contract,
    String balanceView,
    String supplyView,
    List<BigInteger> item) {
  static Asset of(String standard, String contract) {
    return new Asset(
        contract, standard, contract, "balanceOf(address)", "totalSupply()", List.of());
  }

  static Asset erc1155(String contract, BigInteger item) {
    return new Asset(
        contract + ":" + item,
        "erc1155",
        contract,
        "balanceOf(address,uint256)",
        "totalSupply(uint256)",
        List.of(item));
  }

  static Asset itemsOfHybrid(String contract) {
    return new Asset(
        contract + ":erc721", "erc721", contract, "itemsOf(address)", "items()", List.of());
  }

  BigInteger balance(Anvil node, String address, long height) {
    Object[] arguments = Lists.asList(address, item.toArray()).toArray();
    return number(node.view(height, contract, balanceView, arguments));
  }

  BigInteger supply(Anvil node, long height) {
    return number(node.view(height, contract, supplyView, item.toArray()));
  }

  private static BigInteger number(String answer) {
    return answer.equals("0x") ? BigInteger.ZERO : Numeric.toBigInt(answer);
  }
}
