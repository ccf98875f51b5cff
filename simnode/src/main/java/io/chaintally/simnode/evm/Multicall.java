package io.chaintally.simnode.evm;

import static io.chaintally.simnode.evm.Hex.quantity;

import io.chaintally.simnode.RpcError;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** Multicall3's aggregate3. */
final class Multicall {
  private static final String AGGREGATE3 = "0x82ad56cb";
  private static final int WORD = 32;

  private Multicall() {}

  static String answer(StateAtBlock state, String input) {
    if (!input.startsWith(AGGREGATE3)) {
      throw ContractCalls.reverted();
    }
    String data = input.substring(AGGREGATE3.length());
    int array = number(data, 0);
    int count = number(data, array);
    List<String> offsets = new ArrayList<>();
    StringBuilder results = new StringBuilder();
    for (int i = 0; i < count; i++) {
      int call = array + WORD + number(data, array + WORD * (i + 1));
      int callData = call + number(data, call + 2 * WORD);
      offsets.add(quantity((long) count * WORD + results.length() / 2));
      results.append(
          result(
              state,
              "0x" + bytes(data, call + 12, 20),
              "0x" + bytes(data, callData + WORD, number(data, callData)),
              number(data, call + WORD) != 0));
    }
    return Hex.join(Hex.words("0x20", quantity(count)), Hex.words(offsets)) + results;
  }

  private static String result(StateAtBlock state, String target, String input, boolean mayFail) {
    try {
      // The simulated contracts return whole words, which need no padding.
      String returned = ContractCalls.answer(state, target, input);
      String head = Hex.words("0x1", "0x40", quantity(returned.length() / 2 - 1));
      return Hex.join(head, returned).substring(2);
    } catch (RpcError e) {
      if (!mayFail) {
        throw e;
      }
      return Hex.words("0x0", "0x40", "0x0").substring(2);
    }
  }

  private static int number(String data, int offset) {
    return new BigInteger(bytes(data, offset, WORD), 16).intValue();
  }

  private static String bytes(String data, int offset, int length) {
    if (offset < 0 || length < 0 || 2L * offset + 2L * length > data.length()) {
      throw ContractCalls.reverted();
    }
    return data.substring(2 * offset, 2 * (offset + length));
  }
}
