package io.chaintally.simnode.evm;

import java.util.List;
import org.web3j.crypto.Hash;

/** An event. Its topics are kept without padding, so that they share the addresses' strings. */
record Log(String address, List<String> shortTopics, String data) {
  static final String TRANSFER = Hash.sha3String("Transfer(address,address,uint256)");
  static final String TRANSFER_SINGLE =
      Hash.sha3String("TransferSingle(address,address,address,uint256,uint256)");
  static final String TRANSFER_BATCH =
      Hash.sha3String("TransferBatch(address,address,address,uint256[],uint256[])");
  static final String DEPOSIT = Hash.sha3String("Deposit(address,uint256)");
  static final String WITHDRAWAL = Hash.sha3String("Withdrawal(address,uint256)");

  List<String> topics() {
    return shortTopics.stream().map(Hex::words).toList();
  }
}
