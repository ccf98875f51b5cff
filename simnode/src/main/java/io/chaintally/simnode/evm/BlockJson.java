package io.chaintally.simnode.evm;

import static io.chaintally.simnode.evm.Hex.quantity;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.chaintally.simnode.Dice;
import io.chaintally.simnode.Json;
import java.math.BigInteger;
import org.web3j.crypto.Hash;

/** A block as geth sends it. Its roots and signatures are random; its bloom is real. */
final class BlockJson {
  static final long GAS_LIMIT = 60_000_000;
  private static final String NO_UNCLES = Hash.sha3("0xc0");
  private static final String EMPTY_TRIE = Hash.sha3("0x80");

  private BlockJson() {}

  static ObjectNode full(Block block, long chainId) {
    return fill(withoutTransactions(block), block, chainId);
  }

  /** Puts whole transactions into a block's JSON. */
  static ObjectNode fill(ObjectNode json, Block block, long chainId) {
    ArrayNode transactions = json.putArray("transactions");
    for (int index = 0; index < block.transactions().size(); index++) {
      transactions.add(transaction(block, index, chainId));
    }
    return json;
  }

  static ObjectNode withHashes(Block block) {
    ObjectNode json = withoutTransactions(block);
    ArrayNode hashes = json.putArray("transactions");
    block.transactions().forEach(transaction -> hashes.add(transaction.hash()));
    return json;
  }

  private static ObjectNode withoutTransactions(Block block) {
    Dice dice = new Dice(Hex.number(block.hash()).longValue());
    boolean empty = block.transactions().isEmpty();
    long size =
        600 + block.transactions().stream().mapToLong(each -> 120 + 32L * each.fillerWords()).sum();
    ObjectNode json =
        Json.object()
            .put("baseFeePerGas", quantity(block.baseFee()))
            .put("blobGasUsed", "0x0")
            .put("difficulty", "0x0")
            .put("excessBlobGas", "0x0")
            .put("extraData", "0x")
            .put("gasLimit", quantity(GAS_LIMIT))
            .put("gasUsed", quantity(block.gasUsed()))
            .put("hash", block.hash())
            .put("logsBloom", Bloom.of(block.logs()))
            .put("miner", block.miner())
            .put("mixHash", dice.hex(32))
            .put("nonce", "0x0000000000000000")
            .put("number", quantity(block.height()))
            .put("parentBeaconBlockRoot", dice.hex(32))
            .put("parentHash", block.parentHash())
            .put("receiptsRoot", empty ? EMPTY_TRIE : dice.hex(32))
            .put("sha3Uncles", NO_UNCLES)
            .put("size", quantity(size))
            .put("stateRoot", dice.hex(32))
            .put("timestamp", quantity(block.time().getEpochSecond()))
            .put("transactionsRoot", empty ? EMPTY_TRIE : dice.hex(32))
            .put("withdrawalsRoot", block.withdrawals().isEmpty() ? EMPTY_TRIE : dice.hex(32));
    json.putArray("uncles");
    ArrayNode withdrawals = json.putArray("withdrawals");
    for (Block.Withdrawal withdrawal : block.withdrawals()) {
      withdrawals
          .addObject()
          .put("index", quantity(withdrawal.index()))
          .put("validatorIndex", quantity(withdrawal.validator()))
          .put("address", withdrawal.address())
          .put("amount", quantity(withdrawal.gwei()));
    }
    return json;
  }

  private static ObjectNode transaction(Block block, int index, long chainId) {
    Transaction transaction = block.transactions().get(index);
    Dice dice = new Dice(transaction.seed());
    int parity = dice.below(2);
    ObjectNode json =
        Json.object()
            .put("blockHash", block.hash())
            .put("blockNumber", quantity(block.height()))
            .put("from", transaction.from())
            .put("gas", quantity(transaction.gasUsed() * dice.between(4, 6) / 4))
            .put("gasPrice", quantity(block.baseFee() + transaction.tip()))
            .put("hash", transaction.hash())
            .put(
                "input",
                Hex.join(transaction.input(), Filler.words(dice, transaction.fillerWords())))
            .put("nonce", quantity(transaction.nonce()))
            .put("to", transaction.to())
            .put("transactionIndex", quantity(index))
            .put("value", quantity(transaction.value()))
            .put("chainId", quantity(chainId));
    if (transaction.legacy()) {
      json.put("type", "0x0").put("v", quantity(chainId * 2 + 35 + parity));
    } else {
      json.put("type", "0x2")
          .put("maxFeePerGas", quantity(2 * block.baseFee() + transaction.tip()))
          .put("maxPriorityFeePerGas", quantity(transaction.tip()))
          .put("v", quantity(parity))
          .put("yParity", quantity(parity))
          .putArray("accessList");
    }
    return json.put("r", signatureHalf(dice)).put("s", signatureHalf(dice));
  }

  private static String signatureHalf(Dice dice) {
    return quantity(new BigInteger(1, Hex.bytes(dice.hex(32))).shiftRight(1));
  }
}
