package io.chaintally.api.etherscan;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import io.chaintally.api.Balances;
import io.chaintally.api.Blocks;
import io.chaintally.api.Holders;
import io.chaintally.api.Network;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.Route;
import io.chaintally.api.TokenInfo;
import io.chaintally.api.Tokens;
import io.chaintally.avro.Coverage;
import io.chaintally.chains.ChainFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Balances, supplies and holders: from the index where it knows them, and else from the node. */
final class BalanceActions {
  record AccountBalance(String account, String balance) {}

  record TokenHolder(
      @JsonProperty("TokenHolderAddress") String address,
      @JsonProperty("TokenHolderQuantity") String quantity) {}

  private static final int MAX_ADDRESSES = 20;
  private static final int HOLDERS_AT_ONCE = 1000;
  private static final String BALANCE_OF = "0x70a08231" + "0".repeat(24);
  private static final String TOTAL_SUPPLY = "0x18160ddd";

  private BalanceActions() {}

  /**
   * @param block the parameter that names it
   */
  static Answer coins(Inquiry asked, String block) {
    return Answer.ok(
        balance(asked, ChainFormat.NATIVE, asked.address("address"), asked.indexedHeight(block)));
  }

  static Answer coinsOfSeveral(Inquiry asked) {
    ChainFormat format = asked.reading().network().format();
    List<String> addresses =
        asked
            .arguments()
            .required(
                "address",
                text ->
                    Splitter.on(',')
                        .omitEmptyStrings()
                        .splitToStream(text)
                        .map(format::address)
                        .toList());
    if (addresses.isEmpty() || addresses.size() > MAX_ADDRESSES) {
      throw Problem.badParameter("address", "expected 1 to %d addresses".formatted(MAX_ADDRESSES));
    }
    long height = asked.indexedHeight("tag");
    return Answer.ok(
        addresses.stream()
            .map(each -> new AccountBalance(each, balance(asked, ChainFormat.NATIVE, each, height)))
            .toList());
  }

  static Answer tokens(Inquiry asked, String block) {
    return Answer.ok(
        balance(
            asked,
            asked.address("contractaddress"),
            asked.address("address"),
            asked.indexedHeight(block)));
  }

  /** The contract's own figure comes first: it can count what was sent to the zero address. */
  static Answer supply(Inquiry asked, String block) {
    String contract = asked.address("contractaddress");
    long height = asked.indexedHeight(block);
    String stated = readContract(asked, contract, TOTAL_SUPPLY, height);
    if (stated != null) {
      return Answer.ok(stated);
    }
    String sum = completeToken(asked, height).supply();
    if (sum == null) {
      throw Problem.unanswerable("The token's balances add up to more than 2^256-1.");
    }
    return Answer.ok(sum);
  }

  static Answer holderCount(Inquiry asked) {
    TokenInfo token = completeToken(asked, asked.reading().indexedHeight());
    return Answer.ok(Long.toString(token.knownHolders()));
  }

  static Answer holders(Inquiry asked) {
    TokenInfo token = completeToken(asked, asked.reading().indexedHeight());
    Paging paging = Paging.of(asked.arguments(), Paging.WINDOW);
    long end = Math.min(paging.skipped() + paging.size(), token.knownHolders());
    Route.Query richList = (reading, request) -> Holders.list(reading, request, token.id());
    List<TokenHolder> holders = new ArrayList<>();
    for (long from = paging.skipped(); from < end; from += HOLDERS_AT_ONCE) {
      long limit = Math.min(HOLDERS_AT_ONCE, end - from);
      for (JsonNode each : asked.ask(richList, Map.of("from", from, "limit", limit)).get("data")) {
        holders.add(new TokenHolder(each.get("address").asText(), each.get("balance").asText()));
      }
    }
    return holders.isEmpty() ? new Answer.Plain("0", "No data found", holders) : Answer.ok(holders);
  }

  private static TokenInfo completeToken(Inquiry asked, long height) {
    TokenInfo token = Tokens.at(asked.reading(), asked.address("contractaddress"), height);
    if (!token.knowsEveryHolder()) {
      throw Problem.unanswerable(
          "Not all holders of this token are known: its coverage is %s. %s"
              .formatted(token.coverage(), token.coverageReason()));
    }
    return token;
  }

  private static String balance(Inquiry asked, String token, String address, long height) {
    String whyNot = "The token is not indexed.";
    if (Tokens.find(asked.reading(), List.of(token)).containsKey(token)) {
      JsonNode held =
          asked
              .ask(Balances::list, Map.of("address", address, "token", token, "at", height))
              .at("/data/0");
      boolean unreliable = held.get("coverage").asText().equals(Coverage.unreliable.name());
      if (held.hasNonNull("balance") && !unreliable) {
        return held.get("balance").asText();
      }
      whyNot = unreliable ? "The token's coverage is unreliable." : held.get("reason").asText("");
    }
    String read =
        token.equals(ChainFormat.NATIVE)
            ? readCoins(asked, address, height)
            : readContract(asked, token, BALANCE_OF + address.substring(2), height);
    if (read == null) {
      throw Problem.unanswerable(
          "The balance is not known. %s No node gave it for block %d.".formatted(whyNot, height));
    }
    return read;
  }

  private static @Nullable String readCoins(Inquiry asked, String address, long height) {
    String result = readState(asked, "eth_getBalance", address, height);
    return result == null ? null : Arguments.amount(result).toString();
  }

  private static @Nullable String readContract(
      Inquiry asked, String contract, String data, long height) {
    Map<String, String> call =
        Map.of("to", contract, "data", data, "gas", Arguments.hex(1_000_000));
    String result = readState(asked, "eth_call", call, height);
    int word = 2 + 64;
    return result == null || result.length() < word
        ? null
        : Arguments.amount(result.substring(0, word)).toString();
  }

  private static @Nullable String readState(
      Inquiry asked, String method, Object subject, long height) {
    Reading reading = asked.reading();
    Network.Node node = reading.network().node();
    if (node == null) {
      return null;
    }
    // A number names a final block as surely as a hash, and the token scopes keep few of those.
    Object block =
        height <= requireNonNullElse(reading.commit().finalHeight(), -1L)
            ? Arguments.hex(height)
            : Map.of("blockHash", Blocks.at(reading, height).hash());
    JsonNode result = node.call(method, subject, block).result();
    return result == null ? null : result.asText().toLowerCase(Locale.ROOT);
  }
}
