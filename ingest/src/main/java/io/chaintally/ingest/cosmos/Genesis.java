package io.chaintally.ingest.cosmos;

import static io.chaintally.ingest.cosmos.JsonWalk.elements;
import static io.chaintally.ingest.cosmos.JsonWalk.field;
import static io.chaintally.ingest.cosmos.JsonWalk.fields;
import static io.chaintally.ingest.cosmos.JsonWalk.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.chaintally.chains.cosmos.Addresses;
import io.chaintally.chains.cosmos.CosmosFormat;
import io.chaintally.ingest.rpc.RpcError;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPInputStream;

/** The bank's balances before the first block. The rest of the document streams by. */
final class Genesis {
  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder().disable(JsonFactory.Feature.INTERN_FIELD_NAMES).build());

  String chainId = "";
  long firstHeight = 1;
  String prefix = "";
  JsonNode staking = JSON.missingNode();

  /** By denom and address. */
  final Map<String, Map<String, BigInteger>> balances = new LinkedHashMap<>();

  final Map<String, Description> descriptions = new HashMap<>();

  /** By denom. */
  final Map<String, String> doubts = new HashMap<>();

  /** The denoms whose balances do not add up to the stated supply, as in a shortened file. */
  final Set<String> incomplete = new LinkedHashSet<>();

  private final List<Coin> supplies = new ArrayList<>();
  private final List<JsonNode> transactions = new ArrayList<>();
  private final int limit;
  private int count;

  private Genesis(int limit) {
    this.limit = limit;
  }

  /** The file may be gzipped, and may be the node's answer to /genesis. */
  static Genesis read(Path file, int limit) {
    try (InputStream stored = Files.newInputStream(file);
        InputStream plain =
            file.toString().endsWith(".gz") ? new GZIPInputStream(stored) : stored) {
      return read(plain, limit);
    } catch (IOException e) {
      throw new Failure(
          "Cannot read the genesis in %s: %s".formatted(file, reason(e)),
          "Pass the chain's genesis.json, plain or as .gz, with --genesis",
          e);
    }
  }

  static Genesis read(InputStream in, int limit) throws IOException {
    Genesis genesis = new Genesis(limit);
    try (JsonParser json = JSON.createParser(in)) {
      json.nextToken();
      genesis.readDocument(json);
    }
    if (genesis.chainId.isEmpty() || genesis.prefix.isEmpty()) {
      throw new IOException("it has no chain_id or no app_state.bank.balances");
    }
    genesis.supplies.forEach(genesis::checkSupply);
    new GenesisTransactions(genesis).apply(genesis.transactions);
    return genesis;
  }

  void add(String denom, String address, BigInteger amount) {
    balances
        .computeIfAbsent(denom, key -> new LinkedHashMap<>())
        .merge(address, amount, BigInteger::add);
  }

  static Coin coin(JsonNode coin) throws IOException {
    BigInteger amount = Coin.amount(coin.path("amount").asText());
    if (amount == null || !CosmosFormat.isDenom(coin.path("denom").asText())) {
      throw new IOException(RpcError.printable(coin.toString()) + " is no coin");
    }
    return new Coin(coin.path("denom").asText(), amount);
  }

  static String address(JsonNode text) throws IOException {
    String address = Addresses.canonical(text.asText());
    if (address == null) {
      throw new IOException(RpcError.printable(text.toString()) + " is no address");
    }
    return address;
  }

  private void readDocument(JsonParser json) throws IOException {
    fields(
        json,
        name -> {
          switch (name) {
            case "result", "genesis" -> readDocument(json);
            case "chain_id" -> chainId = text(json);
            case "initial_height" -> firstHeight = Math.max(1, json.getValueAsLong());
            case "app_state" -> fields(json, module -> readModule(module, json));
            default -> {}
          }
        });
  }

  private void readModule(String module, JsonParser json) throws IOException {
    switch (module) {
      case "bank" ->
          fields(
              json,
              name -> {
                switch (name) {
                  case "balances" -> elements(json, () -> addHolder(json.readValueAsTree()));
                  case "supply" -> elements(json, () -> supplies.add(coin(json.readValueAsTree())));
                  case "denom_metadata" ->
                      elements(json, () -> addMetadata(json.readValueAsTree()));
                  default -> {}
                }
              });
      case "staking" -> field(json, "params", () -> staking = json.readValueAsTree());
      case "genutil" ->
          field(
              json,
              "gen_txs",
              () -> elements(json, () -> transactions.add(json.readValueAsTree())));
      default -> {}
    }
  }

  private void addHolder(JsonNode holder) throws IOException {
    String address = address(holder.path("address"));
    prefix = prefix.isEmpty() ? Addresses.prefixOf(address) : prefix;
    for (JsonNode each : holder.path("coins")) {
      Coin coin = coin(each);
      add(coin.denom(), address, coin.amount());
      if (++count > limit) {
        throw new Failure(
            "The genesis has more than %d balances".formatted(limit),
            "Raise --opening-balances, with 0.5 GB more heap for each further million");
      }
    }
  }

  private void checkSupply(Coin supply) {
    Collection<BigInteger> held =
        balances.computeIfAbsent(supply.denom(), key -> new LinkedHashMap<>()).values();
    if (!held.stream().reduce(BigInteger.ZERO, BigInteger::add).equals(supply.amount())) {
      incomplete.add(supply.denom());
    }
  }

  private void addMetadata(JsonNode metadata) {
    Map<String, Long> exponents = new HashMap<>();
    metadata
        .path("denom_units")
        .forEach(
            unit -> exponents.put(unit.path("denom").asText(), unit.path("exponent").asLong()));
    descriptions.put(
        metadata.path("base").asText(),
        Description.ofDenom(
            metadata.path("name").asText(),
            metadata.path("symbol").asText(),
            metadata.path("display").asText(),
            exponents));
  }

  private static String reason(IOException e) {
    return e instanceof JsonProcessingException
        ? "it is not whole JSON of that form"
        : e instanceof NoSuchFileException
            ? "there is no such file"
            : String.valueOf(e.getMessage());
  }
}
