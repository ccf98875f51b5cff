package io.chaintally.simnode.bitcoin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.chaintally.simnode.Dice;
import io.chaintally.simnode.Fault;
import io.chaintally.simnode.Json;
import io.chaintally.simnode.RpcCall;
import io.chaintally.simnode.RpcError;
import io.chaintally.simnode.RpcHandler;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The methods of Bitcoin Core that an indexer calls, with the fields that it may rely on. */
record CoreMethods(BitcoinChain chain, Set<BitcoinNode.Trait> traits) implements RpcHandler {
  private static final int KEPT_IF_PRUNED = 10;

  @Override
  public byte[] answer(RpcCall call) {
    return Json.bytes(
        switch (call.method()) {
          case "getblockcount" -> chain.height();
          case "getbestblockhash" -> chain.head().hash();
          case "getblockhash" ->
              chain
                  .find(call.param(0).asLong())
                  .orElseThrow(() -> new RpcError(-8, "Block height out of range"))
                  .hash();
          case "getblockheader" -> header(named(call));
          case "getblock" -> call.fault() == Fault.NULL_RESULT ? null : block(call);
          case "getrawtransaction" -> transaction(call.param(0).asText());
          case "getnetworkinfo" -> Json.object().put("subversion", "/Simnode:1.0/");
          case "scantxoutset" -> scan(call.param(1));
          case "gettxoutsetinfo" -> unspent(output -> true, false);
          default -> throw new RpcError(-32601, "Method not found");
        });
  }

  private BitcoinBlock named(RpcCall call) {
    return chain
        .find(call.param(0).asText())
        .orElseThrow(() -> new RpcError(-5, "Block not found"));
  }

  private ObjectNode header(BitcoinBlock block) {
    ObjectNode header =
        Json.object().put("hash", block.hash()).put("confirmations", chain.confirmations(block));
    header
        .put("height", block.height())
        .put("version", BitcoinBlock.VERSION)
        .put("merkleroot", block.merkleRoot());
    header
        .put("time", block.time().getEpochSecond())
        .put("nonce", 0)
        .put("bits", Integer.toHexString(BitcoinBlock.BITS));
    header.put("nTx", block.transactions().size());
    return block.height() == 0 ? header : header.put("previousblockhash", block.parent());
  }

  private Object block(RpcCall call) {
    BitcoinBlock block = named(call);
    if (traits.contains(BitcoinNode.Trait.PRUNED)
        && block.height() < chain.height() - KEPT_IF_PRUNED) {
      throw new RpcError(-1, "Block not available (pruned data)");
    }
    int verbosity = call.param(1).asInt(1);
    if (verbosity == 0) {
      return Dice.hex(block.raw(call.fault())).substring(2);
    }
    ObjectNode answer = header(block);
    ArrayNode transactions = answer.putArray("tx");
    for (Tx transaction : block.transactions()) {
      if (verbosity == 1) {
        transactions.add(transaction.id());
      } else {
        transactions.add(
            describe(transaction, verbosity > 2 && traits.contains(BitcoinNode.Trait.PREVOUTS)));
      }
    }
    if (call.fault() == Fault.SHORT_BLOCK) {
      transactions.remove(transactions.size() - 1);
    }
    return answer;
  }

  private static ObjectNode describe(Tx transaction, boolean withSpent) {
    ObjectNode json = Json.object().put("txid", transaction.id());
    ArrayNode inputs = json.putArray("vin");
    if (transaction.spent().isEmpty()) {
      inputs.addObject().put("coinbase", HexFormat.of().formatHex(transaction.raw(), 42, 54));
    }
    for (Output spent : transaction.spent()) {
      ObjectNode input =
          inputs.addObject().put("txid", spent.transaction()).put("vout", spent.index());
      if (withSpent) {
        input.set("prevout", describe(spent).put("height", spent.height()));
      }
    }
    ArrayNode outputs = json.putArray("vout");
    transaction.outputs().forEach(output -> outputs.add(describe(output).put("n", output.index())));
    return json.put("hex", HexFormat.of().formatHex(transaction.raw()));
  }

  private static ObjectNode describe(Output output) {
    ObjectNode json = Json.object().putRawValue("value", coins(output.amount()));
    ObjectNode script = json.putObject("scriptPubKey").put("hex", output.script().hex());
    Optional.ofNullable(output.script().address())
        .ifPresent(address -> script.put("address", address));
    script.put("type", output.script().kind().name().toLowerCase(Locale.ROOT));
    return json;
  }

  private String transaction(String id) {
    return chain
        .transaction(id)
        .filter(found -> traits.contains(BitcoinNode.Trait.TX_INDEX))
        .map(found -> HexFormat.of().formatHex(found.raw()))
        .orElseThrow(
            () ->
                new RpcError(
                    -5,
                    "No such mempool transaction. Use -txindex or provide a block hash to enable blockchain transaction queries."));
  }

  private ObjectNode scan(JsonNode descriptors) {
    Set<String> wanted =
        descriptors.valueStream().map(JsonNode::asText).collect(Collectors.toSet());
    return unspent(output -> wanted.contains("raw(" + output.script().hex() + ")"), true)
        .put("success", true);
  }

  private ObjectNode unspent(Predicate<Output> filter, boolean listed) {
    BitcoinBlock head = chain.head();
    List<Output> outputs = chain.unspent(head.height()).stream().filter(filter).toList();
    ObjectNode answer = Json.object().put("height", head.height()).put("bestblock", head.hash());
    if (listed) {
      ArrayNode list = answer.putArray("unspents");
      for (Output output : outputs) {
        ObjectNode entry =
            list.addObject().put("txid", output.transaction()).put("vout", output.index());
        entry
            .put("scriptPubKey", output.script().hex())
            .putRawValue("amount", coins(output.amount()))
            .put("height", output.height());
      }
    }
    return answer.putRawValue(
        "total_amount", coins(outputs.stream().mapToLong(Output::amount).sum()));
  }

  private static RawValue coins(long satoshis) {
    return new RawValue(BigDecimal.valueOf(satoshis, 8).toPlainString());
  }
}
