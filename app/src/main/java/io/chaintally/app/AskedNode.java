package io.chaintally.app;

import io.chaintally.api.Network;
import io.chaintally.ingest.evm.EvmNode;
import java.math.BigInteger;

/** An EVM node, as the API asks it for what is not indexed. */
public record AskedNode(EvmNode node) implements Network.Node {
  @Override
  public BigInteger balance(String address, String blockHash) {
    return node.balance(address, blockHash);
  }

  @Override
  public String code(String address, String blockHash) {
    return node.code(address, blockHash);
  }
}
