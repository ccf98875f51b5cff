package io.chaintally.ingest.evm;

import static io.chaintally.ingest.evm.ContractCalls.WORD;

import io.chaintally.chains.evm.Hex;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.schemas.Amounts;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Multicall3's aggregate3, for calls to one contract that each return a number. */
final class Multicall {
  static final int MAX_CALLS = 100;

  private static final String ADDRESS = "0xca11bde05977b3631167028862be2a173976ca11";
  private static final int AGGREGATE3 = 0x82ad56cb;

  /** Below the usual caps of nodes. It also bounds an answer to a few megabytes. */
  private static final long GAS = 10_000_000;

  private Multicall() {}

  static Call call(String contract, List<String> inputs, Object block) {
    List<ByteBuffer> calls = inputs.stream().map(Hex::parse).toList();
    int size = calls.stream().mapToInt(input -> WORD + encodedSize(input)).sum();
    ByteBuffer data = ByteBuffer.allocate(Integer.BYTES + 2 * WORD + size).putInt(AGGREGATE3);
    put(data, WORD);
    put(data, calls.size());
    int offset = calls.size() * WORD;
    for (ByteBuffer input : calls) {
      put(data, offset);
      offset += encodedSize(input);
    }
    for (ByteBuffer input : calls) {
      int end = data.position() + encodedSize(input);
      ByteBuffer target = Hex.parse(contract);
      data.position(data.position() + WORD - target.remaining()).put(target);
      // allowFailure, then where the input starts, then its length.
      put(data, 1);
      put(data, 3 * WORD);
      put(data, input.remaining());
      data.put(input).position(end);
    }
    return ContractCalls.call(ADDRESS, Hex.of(data.flip()), GAS, block);
  }

  /**
   * The numbers up to the first call that gave none. That one may have burnt the gas of the rest,
   * so neither their failures nor their results say anything. Empty if the answer is malformed.
   */
  static List<BigInteger> numbers(ByteBuffer answer, int count) {
    List<BigInteger> numbers = new ArrayList<>();
    try {
      int array = size(answer, 0);
      if (size(answer, array) != count) {
        return List.of();
      }
      for (int i = 0; i < count; i++) {
        int result = array + WORD + size(answer, array + WORD * (i + 1));
        int returned = result + size(answer, result + WORD);
        if (size(answer, result) != 1 || size(answer, returned) < WORD) {
          break;
        }
        numbers.add(Amounts.unsigned(answer.slice(returned + WORD, WORD)));
      }
      return numbers;
    } catch (IndexOutOfBoundsException | ArithmeticException e) {
      return List.of();
    }
  }

  private static int encodedSize(ByteBuffer input) {
    return 4 * WORD + (input.remaining() + WORD - 1) / WORD * WORD;
  }

  private static void put(ByteBuffer data, int word) {
    data.position(data.position() + WORD - Integer.BYTES).putInt(word);
  }

  private static int size(ByteBuffer answer, int offset) {
    return Amounts.unsigned(answer.slice(offset, WORD)).intValueExact();
  }
}
