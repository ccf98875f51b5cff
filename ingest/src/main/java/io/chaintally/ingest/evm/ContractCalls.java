package io.chaintally.ingest.evm;

import io.chaintally.chains.Labels;
import io.chaintally.chains.evm.Hex;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.schemas.Amounts;
import io.chaintally.schemas.Buffers;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.web3j.abi.FunctionEncoder;
import org.web3j.abi.FunctionReturnDecoder;
import org.web3j.abi.datatypes.Function;

/** Calls of a token's view functions. An answer that cannot be read is unknown, never a default. */
final class ContractCalls {
  /** Ample for a getter, and it ends a contract that loops. */
  static final long GAS = 1_000_000;

  static final int WORD = 32;

  private ContractCalls() {}

  static Call view(String contract, String function, Object block) {
    String data = FunctionEncoder.encode(new Function(function, List.of(), List.of()));
    return call(contract, data, GAS, block);
  }

  static Call call(String contract, String data, long gas, Object block) {
    return Call.of(
        "eth_call", Map.of("to", contract, "data", data, "gas", EvmNode.quantity(gas)), block);
  }

  /** A string, or the bytes32 that early tokens return instead. */
  static @Nullable String label(@Nullable ByteBuffer answer) {
    if (answer == null) {
      return null;
    }
    if (answer.remaining() == WORD) {
      return Labels.fromBytes(Buffers.toArray(answer));
    }
    try {
      return Labels.fromBytes(FunctionReturnDecoder.decodeDynamicBytes(Hex.of(answer)));
    } catch (RuntimeException e) {
      // web3j has no exception of its own for offsets and lengths that lie.
      return null;
    }
  }

  static @Nullable BigInteger number(@Nullable ByteBuffer answer) {
    return answer == null || answer.remaining() < WORD
        ? null
        : Amounts.unsigned(answer.slice(answer.position(), WORD));
  }

  static @Nullable Integer decimals(@Nullable ByteBuffer answer) {
    BigInteger number = number(answer);
    return number == null || number.bitLength() > Byte.SIZE ? null : number.intValue();
  }

  /** The result, or null if the node gave a definite error: a revert, or state that it lacks. */
  static @Nullable ByteBuffer resultOf(Answer<ByteBuffer> answer) {
    return answer.error() != null ? null : answer.require("a contract call");
  }
}
