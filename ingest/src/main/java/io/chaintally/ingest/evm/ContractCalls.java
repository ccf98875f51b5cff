package io.chaintally.ingest.evm;

import io.chaintally.chains.Labels;
import io.chaintally.chains.evm.Hex;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.schemas.Buffers;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.web3j.abi.FunctionEncoder;
import org.web3j.abi.FunctionReturnDecoder;
import org.web3j.abi.TypeReference;
import org.web3j.abi.datatypes.Function;
import org.web3j.abi.datatypes.generated.Uint256;

/** Calls of a token's view functions. An answer that cannot be read is unknown, never a default. */
final class ContractCalls {
  /** Ample for a getter, and it ends a contract that loops. */
  private static final String GAS = EvmNode.quantity(1_000_000);

  private static final int WORD = 32;

  private ContractCalls() {}

  static Call view(String contract, String function, Object block) {
    String data = FunctionEncoder.encode(new Function(function, List.of(), List.of()));
    return Call.of("eth_call", Map.of("to", contract, "data", data, "gas", GAS), block);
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
    if (answer == null || answer.remaining() < WORD) {
      return null;
    }
    return ((Uint256)
            FunctionReturnDecoder.decodeIndexedValue(
                Hex.of(answer, 0, WORD), TypeReference.create(Uint256.class)))
        .getValue();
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
