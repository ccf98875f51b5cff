package io.chaintally.api.contracts;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import io.chaintally.api.Network;
import io.chaintally.api.explorer.Contracts;
import io.chaintally.contracts.Deployment;
import java.math.BigInteger;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.web3j.crypto.Hash;
import org.web3j.utils.Numeric;

/**
 * Code and proxies as the node has them after one block. Nothing of it is stored, so neither a
 * reorganisation nor an upgrade can leave a stale answer.
 *
 * @param block a height in hex, or a tag
 */
record ChainState(Network network, String block) {
  private static final String IMPLEMENTATION = slot("eip1967.proxy.implementation", 1);
  private static final String BEACON = slot("eip1967.proxy.beacon", 1);
  private static final String PROXIABLE = slot("PROXIABLE", 0);
  private static final String ASK_BEACON = Hash.sha3String("implementation()").substring(0, 10);
  private static final String BEACON_GAS = "0x40000";
  private static final int PUSH0 = 0x5f;
  private static final int PUSH32 = 0x7f;
  private static final int DELEGATECALL = 0xf4;

  /** Where a proxy says that it sends its calls. */
  record Forwarding(String standard, String implementation) {}

  /** The node did not give what was asked. */
  static final class Unread extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private Unread(String why) {
      super("The contract's state could not be read: %s.".formatted(why), null, false, false);
    }
  }

  static ChainState latest(Network network) {
    return new ChainState(network, "latest");
  }

  static ChainState at(Network network, long height) {
    return new ChainState(network, "0x" + Long.toHexString(height));
  }

  /** Null where there is no contract. */
  @Nullable Deployment deployment(String address) {
    String code = read("eth_getCode", address, block);
    return Contracts.isContract(network.format(), code)
        ? new Deployment(network.name(), address, code)
        : null;
  }

  /** Null unless it is a proxy by EIP-1967 or EIP-1822. */
  @Nullable Forwarding forwarding(Deployment proxy) {
    if (!canDelegate(Numeric.hexStringToByteArray(proxy.code()))) {
      return null;
    }
    String implementation = stored(proxy, IMPLEMENTATION);
    if (implementation != null) {
      return new Forwarding("eip1967", implementation);
    }
    String beacon = stored(proxy, BEACON);
    if (beacon != null) {
      Map<String, String> call =
          Map.of("from", proxy.address(), "to", beacon, "data", ASK_BEACON, "gas", BEACON_GAS);
      // A beacon that reverts names nothing.
      JsonNode named = node().call("eth_call", call, block).result();
      implementation = named == null ? null : addressIn(named.asText());
      return implementation == null ? null : new Forwarding("eip1967-beacon", implementation);
    }
    implementation = stored(proxy, PROXIABLE);
    return implementation == null ? null : new Forwarding("eip1822", implementation);
  }

  private @Nullable String stored(Deployment contract, String slot) {
    return addressIn(read("eth_getStorageAt", contract.address(), slot, block));
  }

  private static @Nullable String addressIn(String word) {
    return word.matches("0x0{24}(?!0{40})\\p{XDigit}{40}")
        ? "0x" + Ascii.toLowerCase(word.substring(26))
        : null;
  }

  private static boolean canDelegate(byte[] code) {
    int at = 0;
    while (at < code.length) {
      int opcode = code[at] & 0xff;
      if (opcode == DELEGATECALL) {
        return true;
      }
      at += opcode > PUSH0 && opcode <= PUSH32 ? 1 + opcode - PUSH0 : 1;
    }
    return false;
  }

  private String read(String method, Object... parameters) {
    Network.Reply reply = node().call(method, parameters);
    if (reply.result() == null || !reply.result().asText().startsWith("0x")) {
      throw new Unread(reply.error() == null ? "the node gave nothing" : reply.error().message());
    }
    return Ascii.toLowerCase(reply.result().asText());
  }

  private Network.Node node() {
    if (network.node() == null) {
      throw new Unread("the API was started without --rpc");
    }
    return network.node();
  }

  private static String slot(String name, int less) {
    return "0x%064x"
        .formatted(Numeric.toBigInt(Hash.sha3String(name)).subtract(BigInteger.valueOf(less)));
  }
}
