package io.chaintally.simnode.evm;

import static io.chaintally.simnode.evm.Hex.quantity;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.simnode.RpcCall;
import io.chaintally.simnode.RpcError;
import java.util.Locale;

/** The JSON-RPC methods that read the state after the block in their second parameter. */
final class StateMethods {
  private StateMethods() {}

  static String answer(RpcCall call, StateAtBlock state) {
    JsonNode subject = call.param(0);
    return switch (call.method()) {
      case "eth_getBalance" -> quantity(state.read(Slot.coins(hex(subject, "{40}"))));
      case "eth_getCode" ->
          state.read(Slot.hasCode(hex(subject, "{40}"))).signum() > 0 ? AccountChange.CODE : "0x";
      default -> {
        JsonNode input = subject.path(subject.hasNonNull("input") ? "input" : "data");
        yield ContractCalls.answer(
            state, hex(subject.path("to"), "{40}"), input.isTextual() ? hex(input, "*") : "0x");
      }
    };
  }

  /** The parameter in lower case, if it has as many digits as the regular quantifier says. */
  static String hex(JsonNode parameter, String digits) {
    String text = parameter.asText().toLowerCase(Locale.ROOT);
    if (!text.matches("0x[0-9a-f]" + digits)) {
      throw RpcError.invalidArgument("malformed hex string " + parameter);
    }
    return text;
  }
}
