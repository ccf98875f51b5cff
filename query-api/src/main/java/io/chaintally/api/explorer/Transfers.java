package io.chaintally.api.explorer;

import static com.google.common.base.Strings.emptyToNull;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import io.chaintally.api.Envelope;
import io.chaintally.api.Finder;
import io.chaintally.api.Parameters;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.Row;
import io.chaintally.api.Slice;
import io.chaintally.api.TokenInfo;
import io.chaintally.api.Tokens;
import io.chaintally.api.Window;
import io.chaintally.chains.ChainFormat;
import io.chaintally.schemas.Lookup;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Transfers by address, token, contract, item and transaction. */
public final class Transfers {
  private static final String IS_INTERNAL = "call_number > 0";
  private static final String OF_ADDRESS =
      "from_address = {address:String} OR to_address = {address:String}";
  private static final Finder.Source SOURCE =
      new Finder.Source(
          "_transfers",
          "height, time, position, tx_hash, log_index, token, from_address, to_address, amount, item_id,"
              + " input_index, output_index, spent_hash, call_number, call_type, call_gas, call_gas_used",
          Finder.Source.BY_POSITION,
          true);

  /**
   * A transfer, with its token's description.
   *
   * @param from null for an output
   * @param to null for an input, and for an output that nobody can spend
   * @param item the id of an ERC-721 or ERC-1155 item
   * @param input an input's number in its transaction
   * @param output an output's number, or that of the output that an input spends
   * @param spentTransaction the one that made the output that an input spends
   * @param voided whether its transaction was voided at this height or later
   * @param reversal whether it takes back an earlier transfer, whose parties it swaps
   * @param call set for an internal transfer
   */
  public record TransferInfo(
      long height,
      String time,
      long position,
      String transaction,
      @Nullable Long logIndex,
      @Nullable String from,
      @Nullable String to,
      String amount,
      @Nullable String item,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long input,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long output,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String spentTransaction,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean voided,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean reversal,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable CallInfo call,
      String token,
      String standard,
      @Nullable String contract,
      @Nullable String name,
      @Nullable String symbol,
      @Nullable Long decimals) {}

  /**
   * The call by which a contract moved the coin.
   *
   * @param number counts the transaction's calls in the order in which they began
   * @param type call, create, create2 or selfdestruct
   */
  public record CallInfo(long number, String type, String gas, String gasUsed) {}

  private Transfers() {}

  /** The internal transfers of an address, or with null of all. */
  public static List<TransferInfo> findInternal(
      Reading reading, @Nullable String address, Slice slice) {
    Finder finder =
        new Finder(SOURCE, Lookup.INTERNAL, Strings.nullToEmpty(address)).where(IS_INTERNAL);
    if (address != null) {
      finder.where(OF_ADDRESS).bind("address", address);
    }
    return describe(reading, finder.find(reading, slice));
  }

  public static List<TransferInfo> findInternalIn(Reading reading, String hash, Slice slice) {
    return describe(reading, ofTransaction(hash).sift(IS_INTERNAL).find(reading, slice));
  }

  /** Those of one kind of token. At least one of the address and the contract must be given. */
  public static List<TransferInfo> find(
      Reading reading,
      @Nullable String address,
      @Nullable String contract,
      Lookup.TokenKind kind,
      Slice slice) {
    Finder finder = address == null ? ofContract(requireNonNull(contract)) : ofAddress(address);
    if (contract == null) {
      finder.entries("detail != {coin:String}").bind("coin", ChainFormat.NATIVE);
    } else {
      finder.entries("splitByChar(':', detail)[1] = {contract:String}").bind("contract", contract);
    }
    return describe(reading, finder.entries("tag = " + kind.tag()).find(reading, slice));
  }

  static Envelope listOfAddress(Reading reading, Parameters request) {
    Finder finder = ofAddress(request.address());
    String token = request.token();
    return page(reading, request, token == null ? finder : only(reading, finder, token));
  }

  static Envelope listOfToken(Reading reading, Parameters request) {
    return page(reading, request, ofToken(reading, requireNonNull(request.token())));
  }

  static Envelope listOfCollection(Reading reading, Parameters request) {
    Finder finder = ofContract(NftCollections.named(reading, request).contract());
    return page(reading, request, finder.entries("tag != " + Lookup.TokenKind.FUNGIBLE.tag()));
  }

  static Envelope listOfItem(Reading reading, Parameters request) {
    NftItems.Item item = NftItems.named(reading, request);
    Finder finder =
        item.isUnique()
            ? new Finder(SOURCE, Lookup.ITEM, Lookup.item(item.token(), item.id()))
                .where("item_id = {item:UInt256}")
                .bind("item", item.id())
            : ofToken(reading, item.token());
    return page(reading, request, finder);
  }

  /** The token scopes have these too, without the transaction itself. */
  static Envelope listOfTransaction(Reading reading, Parameters request) {
    String hash = Transactions.hashIn(reading, request);
    Window<Row> page =
        ofTransaction(hash)
            .page(reading, request, new Slice(0, Long.MAX_VALUE, false, request.limit(), 0));
    if (page.items().isEmpty() && reading.network().scope().isFull()) {
      Transactions.named(reading, request);
    }
    return page.answer(reading, describe(reading, page.items()));
  }

  static Envelope listOfInputs(Reading reading, Parameters request) {
    return listOfSide(reading, request, "input_index IS NOT NULL");
  }

  static Envelope listOfOutputs(Reading reading, Parameters request) {
    return listOfSide(reading, request, "input_index IS NULL");
  }

  /** A hash can stand in several blocks, and names the newest. */
  private static Envelope listOfSide(Reading reading, Parameters request, String side) {
    if (!reading.network().format().hasOutputs()) {
      throw Problem.unanswerable(
          "This chain's transactions have no inputs and outputs. Ask for their transfers.");
    }
    TransactionInfo transaction = Transactions.named(reading, request);
    Window<Row> page =
        ofTransaction(transaction.hash())
            .sift(side)
            .page(reading, request, Slice.within(transaction.height(), request.limit()));
    return page.answer(reading, describe(reading, page.items()));
  }

  private static Finder ofTransaction(String hash) {
    return new Finder(SOURCE, Lookup.TRANSACTION_HASH, hash)
        .entries("count > 0")
        .sift("tx_hash = {hash:String}")
        .bind("hash", hash);
  }

  private static Finder ofAddress(String address) {
    return new Finder(SOURCE, Lookup.HOLDER, address)
        .entries("count > 0")
        .where(OF_ADDRESS)
        .bind("address", address);
  }

  private static Finder ofContract(String contract) {
    return new Finder(SOURCE, Lookup.TOKEN, contract);
  }

  private static Finder ofToken(Reading reading, String token) {
    return only(reading, new Finder(SOURCE, Lookup.TOKEN, token), token);
  }

  private static Finder only(Reading reading, Finder finder, String token) {
    if (Tokens.at(reading, token, reading.indexedHeight()).transfers() == null) {
      throw Problem.unanswerable(
          "The transfers of %s are not listed. Ask for transactions or balance changes."
              .formatted(token));
    }
    return finder.entries("detail = {token:String}").bind("token", token);
  }

  private static Envelope page(Reading reading, Parameters request, Finder finder) {
    Window<Row> page = finder.page(reading, request, Slice.asked(request));
    return page.answer(reading, describe(reading, page.items()));
  }

  private static List<TransferInfo> describe(Reading reading, List<Row> rows) {
    Map<String, TokenInfo> tokens =
        Tokens.find(reading, Lists.transform(rows, row -> row.text("token")));
    Voids voids = Voids.among(reading, rows);
    return rows.stream()
        .map(row -> describe(row, requireNonNull(tokens.get(row.text("token"))), voids))
        .toList();
  }

  private static @Nullable CallInfo callOf(Row row) {
    return row.number("call_number") == 0
        ? null
        : new CallInfo(
            row.number("call_number"),
            row.text("call_type"),
            Long.toString(row.number("call_gas")),
            Long.toString(row.number("call_gas_used")));
  }

  private static TransferInfo describe(Row row, TokenInfo token, Voids voids) {
    return new TransferInfo(
        row.number("height"),
        row.time("time").toString(),
        row.number("position"),
        row.text("tx_hash"),
        row.numberOrNull("log_index"),
        emptyToNull(row.text("from_address")),
        emptyToNull(row.text("to_address")),
        requireNonNull(row.amount("amount")),
        token.standard().equals(NftCollections.ERC1155)
            ? NftItems.idIn(token.id())
            : row.amount("item_id"),
        row.numberOrNull("input_index"),
        row.numberOrNull("output_index"),
        emptyToNull(row.text("spent_hash")),
        voids.covers(row),
        voids.isReversal(row),
        callOf(row),
        token.id(),
        token.standard(),
        token.contract(),
        token.name(),
        token.symbol(),
        token.decimals());
  }
}
