package io.chaintally.simnode.cosmos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.simnode.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Answers one ABCI query from the ledger as it was after a block. */
record Queries(Ledger ledger, long height, Map<Integer, Object> request, boolean oldSdk) {
  private static final int MAX_CW20_PAGE = 30;

  /** The SDK's error, which travels inside a successful answer. */
  static final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int code;

    Refusal(int code, String log) {
      super(log, null, false, false);
      this.code = code;
    }
  }

  Wire answer(String path) {
    if (oldSdk && (path.endsWith("/DenomOwners") || path.endsWith("/Bech32Prefix"))) {
      throw unknown();
    }
    return switch (path) {
      case "/cosmos.auth.v1beta1.Query/Bech32Prefix" -> new Wire().put(1, Names.PREFIX);
      case "/cosmos.staking.v1beta1.Query/Params" ->
          new Wire().put(1, new Wire().put(2, 100).put(5, Names.COIN));
      case "/cosmos.bank.v1beta1.Query/Balance" ->
          new Wire().put(1, new Coin(text(2), ledger.balance(height, text(2), text(1))).toWire());
      case "/cosmos.bank.v1beta1.Query/SupplyOf" -> new Wire().put(1, supply(text(1)).toWire());
      case "/cosmos.bank.v1beta1.Query/TotalSupply" -> page(1, this::supplies);
      case "/cosmos.bank.v1beta1.Query/DenomOwners" -> page(2, this::owners);
      case "/cosmos.bank.v1beta1.Query/DenomMetadata" -> new Wire().put(1, metadata(text(1)));
      case "/ibc.applications.transfer.v1.Query/DenomTrace" -> new Wire().put(1, trace(text(1)));
      case "/cosmwasm.wasm.v1.Query/SmartContractState" ->
          new Wire().put(1, Json.bytes(cw20(text(1))));
      default -> throw unknown();
    };
  }

  private Stream<Map.Entry<String, Wire>> supplies(String from) {
    return ledger.tokens().stream()
        .filter(token -> token.compareTo(from) >= 0 && !ledger.isContract(height, token))
        .map(this::supply)
        .filter(coin -> coin.amount().signum() > 0)
        .map(coin -> Map.entry(coin.denom(), coin.toWire()));
  }

  private Stream<Map.Entry<String, Wire>> owners(String from) {
    return ledger
        .holders(height, text(1), from)
        .map(
            held ->
                Map.entry(
                    held.getKey(),
                    new Wire()
                        .put(1, held.getKey())
                        .put(2, new Coin(text(1), held.getValue()).toWire())));
  }

  private Wire page(int field, Function<String, Stream<Map.Entry<String, Wire>>> itemsFrom) {
    Map<Integer, Object> paging = Wire.read(bytes(request, field));
    int limit = Math.toIntExact((Long) paging.getOrDefault(3, 100L));
    List<Map.Entry<String, Wire>> items =
        itemsFrom.apply(new String(bytes(paging, 1), UTF_8)).limit(limit + 1L).toList();
    Wire page = new Wire();
    items.stream().limit(limit).forEach(item -> page.put(1, item.getValue()));
    return page.put(2, new Wire().put(1, items.size() > limit ? items.get(limit).getKey() : ""));
  }

  private Coin supply(String denom) {
    return new Coin(denom, ledger.supply(height, denom));
  }

  private static Wire metadata(String denom) {
    boolean isCoin = denom.equals(Names.COIN);
    if (!isCoin && !denom.equals(Names.FACTORY)) {
      throw new Refusal(
          22, "rpc error: code = NotFound desc = client metadata for denom: key not found");
    }
    String display = isCoin ? "sim" : "gold";
    return new Wire()
        .put(2, new Wire().put(1, denom))
        .put(2, new Wire().put(1, display).put(2, isCoin ? 6 : 18))
        .put(3, denom)
        .put(4, display)
        .put(5, isCoin ? "Simulated Coin" : "Factory Gold")
        .put(6, isCoin ? "SIM" : "GOLD");
  }

  private static Wire trace(String hash) {
    if (!Names.IBC.equals("ibc/" + hash)) {
      throw new Refusal(22, "rpc error: code = NotFound desc = denomination trace not found");
    }
    return new Wire().put(1, Names.IBC_PATH).put(2, Names.IBC_BASE);
  }

  private Map<String, Object> cw20(String contract) {
    if (!ledger.isContract(height, contract)) {
      throw new Refusal(6, "address %s: no such contract: unknown request".formatted(contract));
    }
    JsonNode query;
    try {
      query = Json.read(bytes(request, 2));
    } catch (IOException e) {
      throw new Refusal(18, "invalid query data: invalid request");
    }
    if (query.has("balance")) {
      String holder = query.at("/balance/address").asText();
      return Map.of("balance", ledger.balance(height, contract, holder).toString());
    }
    if (query.has("all_accounts")) {
      String after = query.at("/all_accounts/start_after").asText("");
      int limit = Math.min(MAX_CW20_PAGE, query.at("/all_accounts/limit").asInt(10));
      return Map.of(
          "accounts",
          ledger
              .holders(height, contract, after + " ")
              .limit(limit)
              .map(Map.Entry::getKey)
              .toList());
    }
    if (!query.has("token_info")) {
      throw new Refusal(6, "unknown variant: query wasm contract failed: unknown request");
    }
    String supply = ledger.supply(height, contract).toString();
    return Map.of("name", "Wasm Token", "symbol", "WASM", "decimals", 6, "total_supply", supply);
  }

  private String text(int field) {
    return new String(bytes(request, field), UTF_8);
  }

  private static byte[] bytes(Map<Integer, Object> fields, int field) {
    return (byte[]) fields.getOrDefault(field, new byte[0]);
  }

  private static Refusal unknown() {
    return new Refusal(6, "unknown query path: unknown request");
  }
}
