package io.chaintally.ingest.evm;

import static io.chaintally.ingest.evm.ContractCalls.resultOf;

import io.chaintally.chains.evm.Hex;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.schemas.Amounts;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;

/**
 * Tells a wrapped coin from the wallets and vaults that log Deposit and Withdrawal too: a wrapper's
 * supply is exactly the coin that it holds.
 */
record WrapperProbe(RpcClient rpc, EvmNode node, Set<String> listed) {
  /** A dispatcher's PUSH4 of deposit() and of withdraw(uint256). */
  private static final List<String> WRAPPER_FUNCTIONS = List.of("63d0e30db0", "632e1a7d4d");

  boolean wraps(String contract, NodeBlock block) {
    if (listed.contains(contract)) {
      return true;
    }
    List<Answer<ByteBuffer>> answers = read(contract, block.byHash());
    if (answers.get(0).error() != null) {
      // A pruned node. Not "latest", which could move on between the calls.
      answers = read(contract, EvmNode.quantity(node.header("latest").height()));
    }
    ByteBuffer held = resultOf(answers.get(0));
    BigInteger supply = ContractCalls.number(resultOf(answers.get(1)));
    ByteBuffer code = resultOf(answers.get(2));
    if (held == null || code == null || !Amounts.unsigned(held).equals(supply)) {
      return false;
    }
    // Any dead token has no supply and no coin.
    return Amounts.unsigned(held).signum() > 0
        || WRAPPER_FUNCTIONS.stream().allMatch(Hex.of(code)::contains);
  }

  private List<Answer<ByteBuffer>> read(String contract, Object block) {
    return rpc.send(
        List.of(
            Call.of("eth_getBalance", contract, block),
            ContractCalls.view(contract, "totalSupply", block),
            Call.of("eth_getCode", contract, block)),
        JsonFields::bytes);
  }
}
