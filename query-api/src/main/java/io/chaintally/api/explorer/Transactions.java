package io.chaintally.api.explorer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.chaintally.api.Blocks;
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
import io.chaintally.schemas.Lookup;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Transactions by hash, by block and by address. */
public final class Transactions {
  /** The native coin, in which values and fees are. */
  public record Coin(@Nullable String symbol, @Nullable Long decimals) {}

  private Transactions() {}

  /** Those that an address sent, received or was created by, with their input. */
  public static List<TransactionInfo> of(Reading reading, String address, Slice slice) {
    return ofParty(reading, address, true).find(reading, slice).stream()
        .map(row -> TransactionInfo.of(row, true))
        .toList();
  }

  /** With its input. Null if it is not indexed. */
  public static @Nullable TransactionInfo withHash(Reading reading, String hash) {
    Row row =
        finder(reading, Lookup.TRANSACTION_HASH, hash, true)
            .sift("hash = {hash:String}")
            .bind("hash", hash)
            .newest(reading);
    return row == null ? null : TransactionInfo.of(row, true);
  }

  static @Nullable TransactionInfo thatCreated(Reading reading, String contract) {
    Row row =
        finder(reading, Lookup.CREATED_CONTRACT, contract, false)
            .sift("created_contract = {address:String} AND ifNull(success, true)")
            .bind("address", contract)
            .newest(reading);
    return row == null ? null : TransactionInfo.of(row, false);
  }

  /** The input of the indexed transaction that deployed a contract directly, if there is one. */
  public static @Nullable String creationInput(Reading reading, String contract) {
    if (!reading.network().scope().isFull() || reading.commit().indexedHeight() == null) {
      return null;
    }
    TransactionInfo listed = thatCreated(reading, contract);
    TransactionInfo whole = listed == null ? null : withHash(reading, listed.hash());
    return whole == null ? null : whole.input();
  }

  static Envelope list(Reading reading, Parameters request) {
    return page(reading, request, all(reading), Slice.asked(request));
  }

  static Envelope listOfBlock(Reading reading, Parameters request) {
    Finder all = all(reading);
    long height = Blocks.named(reading, request).height();
    return page(reading, request, all, Slice.within(height, request.limit()));
  }

  static Envelope listOfAddress(Reading reading, Parameters request) {
    Finder finder = ofParty(reading, request.address(), false);
    if (!reading.network().format().hasOutputs()) {
      return page(reading, request, finder, Slice.asked(request));
    }
    Window<Row> page = finder.page(reading, request, Slice.asked(request));
    return page.answer(reading, Outputs.withChanges(reading, request.address(), page.items()))
        .with("coin", coin(reading));
  }

  static Envelope get(Reading reading, Parameters request) {
    TransactionInfo transaction = named(reading, request);
    long height = transaction.height();
    Long finalHeight = reading.commit().finalHeight();
    return reading
        .answer(transaction)
        .with("coin", coin(reading))
        .with("blockHash", Blocks.at(reading, height).hash())
        .with("confirmations", reading.indexedHeight() - height + 1)
        .with(
            "final",
            !reading.network().format().hasVoiding()
                && finalHeight != null
                && height <= finalHeight);
  }

  static String hashIn(Reading reading, Parameters request) {
    return requireNonNull(request.parsed("hash", reading.network().format()::hash));
  }

  public static TransactionInfo named(Reading reading, Parameters request) {
    TransactionInfo transaction = withHash(reading, hashIn(reading, request));
    if (transaction == null) {
      throw Problem.notFound(
          "No transaction from height %d to %d has this hash. It may be pending, or a reorganisation dropped it."
              .formatted(reading.commit().startHeight(), reading.indexedHeight()));
    }
    return transaction;
  }

  private static Envelope page(Reading reading, Parameters request, Finder finder, Slice slice) {
    Window<Row> page = finder.page(reading, request, slice);
    return page.answer(
            reading, Lists.transform(page.items(), row -> TransactionInfo.of(row, false)))
        .with("coin", coin(reading));
  }

  private static Coin coin(Reading reading) {
    TokenInfo coin = Tokens.at(reading, reading.network().format().coin(), reading.indexedHeight());
    return new Coin(coin.symbol(), coin.decimals());
  }

  private static Finder all(Reading reading) {
    return finder(reading, Lookup.TRANSACTIONS, "", false);
  }

  private static Finder ofParty(Reading reading, String address, boolean withInput) {
    if (reading.network().format().hasOutputs()) {
      return finder(reading, Lookup.HOLDER, address, withInput)
          .entries("parties > 0")
          .countedIn("parties")
          .where(Outputs.OF_OWNER)
          .bind("address", address);
    }
    return finder(reading, Lookup.PARTY, address, withInput)
        .where(
            "from_address = {address:String} OR to_address = {address:String} OR created_contract = {address:String}")
        .bind("address", address);
  }

  private static Finder finder(Reading reading, Lookup kind, String subject, boolean withInput) {
    FullScope.require(reading, "transactions");
    String columns = TransactionInfo.columns(withInput) + ", " + Voids.column(reading);
    return new Finder(
        new Finder.Source("_transactions", columns, Finder.Source.BY_POSITION, false),
        kind,
        subject);
  }
}
