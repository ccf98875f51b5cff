package io.chaintally.ingest.evm;

import static io.chaintally.ingest.evm.ContractCalls.resultOf;
import static java.util.Objects.requireNonNullElse;

import io.chaintally.chains.evm.Hex;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.schemas.Amounts;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells a wrapped coin from the wallets and vaults that log Deposit and Withdrawal too: a wrapper's
 * supply is exactly the coin that it holds.
 */
record WrapperProbe(RpcClient rpc, EvmNode node, Set<String> listed) {
  /** A dispatcher's PUSH4 of deposit() and of withdraw(uint256). */
  private static final List<String> WRAPPER_FUNCTIONS = List.of("63d0e30db0", "632e1a7d4d");

  enum Verdict {
    WRAPPER,
    OTHER,
    /** It has no supply and no coin, like any dead token, and its code may be a proxy's. */
    EMPTY
  }

  /**
   * @param block one in which it logs a wrap, as the node takes it
   */
  Verdict judge(String contract, long height, Object block) {
    if (listed.contains(contract)) {
      return Verdict.WRAPPER;
    }
    Verdict verdict = verdictOf(read(contract, block));
    if (verdict == Verdict.EMPTY
        && verdictOf(read(contract, EvmNode.quantity(height - 1))) == Verdict.WRAPPER) {
      // The block withdrew all that it held.
      return Verdict.WRAPPER;
    }
    if (verdict == null || verdict == Verdict.EMPTY) {
      // Not "latest", which could move on between the calls.
      verdict = verdictOf(read(contract, EvmNode.quantity(node.header("latest").height())));
    }
    return requireNonNullElse(verdict, Verdict.OTHER);
  }

  /** Null if the node lacks the state. */
  private static @Nullable Verdict verdictOf(List<Answer<ByteBuffer>> answers) {
    if (answers.get(0).error() != null) {
      return null;
    }
    ByteBuffer held = resultOf(answers.get(0));
    BigInteger supply = ContractCalls.number(resultOf(answers.get(1)));
    ByteBuffer code = resultOf(answers.get(2));
    if (held == null || code == null || !Amounts.unsigned(held).equals(supply)) {
      return Verdict.OTHER;
    }
    return Amounts.unsigned(held).signum() > 0
            || WRAPPER_FUNCTIONS.stream().allMatch(Hex.of(code)::contains)
        ? Verdict.WRAPPER
        : Verdict.EMPTY;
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
