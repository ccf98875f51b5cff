package io.chaintally.ingest.evm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import io.chaintally.avro.EvmBalance;
import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.chains.evm.Hex;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.ingest.rpc.RpcError;
import io.chaintally.schemas.Amounts;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The allocation of a genesis file: the balances that no block shows. */
record Genesis(
    @Nullable Long chainId, SortedMap<String, BigInteger> allocation, Set<String> contracts) {
  private static final String REMEDY = "Pass the genesis.json that the node was started with";
  private static final int SAMPLE = 100;

  static Genesis read(Path file) {
    JsonNode root;
    try {
      root = new ObjectMapper().readTree(file.toFile());
    } catch (JsonProcessingException e) {
      throw new Failure(
          "%s is not JSON at line %d".formatted(file, e.getLocation().getLineNr()), REMEDY, e);
    } catch (IOException e) {
      throw new Failure("Cannot read the genesis file " + e.getMessage(), REMEDY, e);
    }
    // The second name is that of Nethermind's chain specs.
    JsonNode accounts = root.has("alloc") ? root.path("alloc") : root.path("accounts");
    if (!accounts.isObject()) {
      throw new Failure(file + " has no \"alloc\" object", REMEDY);
    }
    SortedMap<String, BigInteger> allocation = new TreeMap<>();
    Set<String> contracts = new HashSet<>();
    for (Map.Entry<String, JsonNode> account : accounts.properties()) {
      try {
        String address = new EvmFormat().address(account.getKey());
        if (allocation.put(address, amount(account.getValue())) != null) {
          throw new IllegalArgumentException("it is listed twice");
        }
        JsonNode fields = account.getValue();
        if (fields.path("code").asText().length() > 2 || fields.has("constructor")) {
          contracts.add(address);
        }
      } catch (IllegalArgumentException e) {
        throw new Failure(
            "%s has a bad account \"%s\": %s"
                .formatted(file, RpcError.printable(account.getKey()), e.getMessage()),
            REMEDY,
            e);
      }
    }
    allocation.values().removeIf(balance -> balance.signum() == 0);
    return new Genesis(Longs.tryParse(root.at("/config/chainId").asText()), allocation, contracts);
  }

  List<EvmBalance> balances() {
    List<EvmBalance> balances = new ArrayList<>();
    allocation.forEach(
        (address, balance) ->
            balances.add(
                new EvmBalance(
                    Hex.parse(address), ByteBuffer.allocate(0), Amounts.toBytes(balance))));
    return balances;
  }

  String fingerprint() {
    return Hashing.sha256().hashString(allocation.toString(), UTF_8).toString();
  }

  /** Compares a sample with the node, as far as it still has the state of block 0. */
  void check(RpcClient rpc, long nodeChainId) {
    if (chainId != null && chainId != nodeChainId) {
      throw new Failure(
          "The genesis file is for chain %d and the node serves %d".formatted(chainId, nodeChainId),
          REMEDY);
    }
    List<String> sample = allocation.keySet().stream().limit(SAMPLE).toList();
    List<Answer<ByteBuffer>> answers =
        rpc.send(
            Lists.transform(sample, address -> Call.of("eth_getBalance", address, "0x0")),
            JsonFields::quantity);
    for (int i = 0; i < sample.size(); i++) {
      ByteBuffer answer = answers.get(i).result();
      BigInteger listed = allocation.get(sample.get(i));
      if (answer != null && !Amounts.unsigned(answer).equals(listed)) {
        throw new Failure(
            "The genesis file gives %s a balance of %s and the node %s"
                .formatted(sample.get(i), listed, Amounts.unsigned(answer)),
            REMEDY);
      }
    }
  }

  private static BigInteger amount(JsonNode account) {
    String text = account.path("balance").asText("0").strip().toLowerCase(Locale.ROOT);
    if (account.isObject() && text.matches("0x[0-9a-f]{1,64}|[0-9]{1,78}")) {
      BigInteger amount =
          text.startsWith("0x") ? new BigInteger(text.substring(2), 16) : new BigInteger(text);
      if (Amounts.inRange(amount)) {
        return amount;
      }
    }
    throw new IllegalArgumentException("its \"balance\" must be whole wei, in decimal or 0x hex");
  }
}
