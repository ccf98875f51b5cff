package io.chaintally.ingest.cosmos;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.chaintally.chains.cosmos.Addresses;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.cosmos.AbciQueries.Query;
import io.chaintally.ingest.rpc.RpcClient;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the bank and CW20 contracts hold after a block. A method throws {@link NoState} if no node
 * can tell. The field numbers are those of the SDK's and wasmd's query.proto files.
 */
public final class ChainState {
  static final String BANK = "/cosmos.bank.v1beta1.Query/";

  private static final int PAGE = 1000;
  private static final int CW20_PAGE = 30;
  private static final ObjectMapper JSON = new ObjectMapper();

  /**
   * Some of a token's holders.
   *
   * @param next empty after the last
   */
  record Page(Map<String, BigInteger> balances, String next) {}

  private final AbciQueries queries;

  public ChainState(RpcClient rpc) {
    queries = new AbciQueries(rpc);
  }

  /** Those for which the node gives no answer are left out. */
  public Map<Holding, BigInteger> balances(long height, Collection<Holding> holdings) {
    return amounts(
        height,
        List.copyOf(holdings),
        Holding::token,
        holding ->
            isContract(holding.token())
                ? smart(holding.token(), Map.of("balance", Map.of("address", holding.address())))
                : coinQuery("Balance", holding.address(), holding.token()),
        "balance");
  }

  /** The same for tokens' supplies. */
  public Map<String, BigInteger> supplies(long height, List<String> tokens) {
    return amounts(
        height,
        tokens,
        token -> token,
        token -> isContract(token) ? tokenInfo(token) : coinQuery("SupplyOf", token),
        "total_supply");
  }

  /** Every denom that exists, with its supply. Null if the node does not list them. */
  @Nullable Map<String, BigInteger> denoms(long height) {
    Map<String, BigInteger> supplies = new LinkedHashMap<>();
    String key = "";
    do {
      Proto page = page(height, "TotalSupply", Proto.of((Object) paging(key, PAGE)));
      if (page == null) {
        return null;
      }
      page.messages(1).forEach(coin -> supplies.put(coin.text(1), amountOf(coin)));
      key = nextKey(page);
    } while (!key.isEmpty());
    return supplies;
  }

  /**
   * Null if the node or the contract does not list them.
   *
   * @param from empty, or a page's next
   */
  @Nullable Page holders(long height, String token, String from, int limit) {
    if (isContract(token)) {
      return accounts(height, token, from);
    }
    Proto page = page(height, "DenomOwners", Proto.of(token, paging(from, limit)));
    if (page == null) {
      return null;
    }
    Map<String, BigInteger> balances = new LinkedHashMap<>();
    page.messages(1).forEach(owner -> balances.put(owner.text(1), amountOf(owner.message(2))));
    return new Page(balances, nextKey(page));
  }

  static boolean isContract(String token) {
    return Addresses.canonical(token) != null;
  }

  static Query tokenInfo(String contract) {
    return smart(contract, Map.of("token_info", Map.of()));
  }

  /** A contract's answer, which is missing unless it is JSON. */
  static JsonNode jsonIn(Optional<Proto> answer) {
    try {
      return JSON.readTree(answer.orElse(Proto.EMPTY).bytes(1));
    } catch (IOException e) {
      return JSON.missingNode();
    }
  }

  private @Nullable Page accounts(long height, String contract, String after) {
    Map<String, Object> paging =
        after.isEmpty()
            ? Map.of("limit", CW20_PAGE)
            : Map.of("limit", CW20_PAGE, "start_after", after);
    JsonNode listed =
        jsonIn(queries.ask(height, smart(contract, Map.of("all_accounts", paging))))
            .path("accounts");
    List<Holding> holdings =
        listed.valueStream().map(each -> new Holding(contract, each.asText())).toList();
    String last = holdings.isEmpty() ? "" : holdings.get(holdings.size() - 1).address();
    if (!listed.isArray()
        || (!last.isEmpty() && last.equals(after))
        || holdings.stream()
            .anyMatch(each -> !each.address().equals(Addresses.canonical(each.address())))) {
      return null;
    }
    Map<String, BigInteger> balances = new LinkedHashMap<>();
    balances(height, holdings)
        .forEach((holding, amount) -> balances.put(holding.address(), amount));
    return balances.size() < holdings.size() ? null : new Page(balances, last);
  }

  private <T> Map<T, BigInteger> amounts(
      long height,
      List<T> subjects,
      Function<T, String> token,
      Function<T, Query> query,
      String cw20Field) {
    Iterator<Optional<Proto>> answers =
        queries.ask(height, subjects.stream().map(query).toList()).iterator();
    Map<T, BigInteger> amounts = new LinkedHashMap<>();
    for (T subject : subjects) {
      Optional<Proto> answer = answers.next();
      BigInteger amount =
          isContract(token.apply(subject))
              ? Coin.amount(jsonIn(answer).path(cw20Field).asText())
              : answer.map(found -> amountOf(found.message(1))).orElse(null);
      if (amount != null) {
        amounts.put(subject, amount);
      }
    }
    return amounts;
  }

  private @Nullable Proto page(long height, String method, byte[] request) {
    return queries
        .ask(height, new Query(BANK + method, request, page -> page.bytes(1).length == 0))
        .orElse(null);
  }

  private static byte[] paging(String key, int limit) {
    return Proto.of(HexFormat.of().parseHex(key), 0, limit);
  }

  private static String nextKey(Proto page) {
    return HexFormat.of().formatHex(page.message(2).bytes(1));
  }

  private static Query coinQuery(String method, Object... fields) {
    return new Query(
        BANK + method, Proto.of(fields), answer -> amountOf(answer.message(1)).signum() == 0);
  }

  private static Query smart(String contract, Map<String, Object> question) {
    return new Query(
        "/cosmwasm.wasm.v1.Query/SmartContractState",
        Proto.of(contract, JSON.valueToTree(question).toString()));
  }

  private static BigInteger amountOf(Proto coin) {
    BigInteger amount = coin.text(2).isEmpty() ? BigInteger.ZERO : Coin.amount(coin.text(2));
    if (amount == null) {
      throw new NodeException("the node sent an amount that is no whole number");
    }
    return amount;
  }
}
