package io.chaintally.api.etherscan;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.etherscan.Surroundings.Place;
import io.chaintally.api.explorer.TransactionInfo;
import io.chaintally.api.explorer.Transactions;
import java.util.List;
import java.util.Map;

/** An address's transactions, and the outcome of one. */
final class TransactionActions {
  private static final int METHOD_LENGTH = 10;

  private TransactionActions() {}

  static Answer list(Inquiry asked) {
    asked.requireFullScope();
    String address = asked.address("address");
    return History.of(asked, "startblock", "endblock", Paging.WINDOW, false)
        .answer(
            "No transactions found",
            slice -> {
              List<TransactionInfo> found = Transactions.of(asked.reading(), address, slice);
              Surroundings around =
                  new Surroundings(
                      asked.reading(),
                      Lists.transform(found, TransactionActions::placeOf),
                      Surroundings.Needs.NO_MORE);
              return found.stream().map(each -> fields(each, around)).toList();
            });
  }

  static Answer receiptStatus(Inquiry asked) {
    return Answer.ok(Map.of("status", receiptStatus(named(asked))));
  }

  /** Why a transaction failed is in no receipt, so there is then no description. */
  static Answer status(Inquiry asked) {
    Boolean success = named(asked).success();
    if (success == null) {
      throw Problem.unanswerable("A receipt from before Byzantium does not tell the outcome.");
    }
    return Answer.ok(
        new Fields().with("isError", success ? 0 : 1).with("errDescription", success ? "" : null));
  }

  static TransactionInfo named(Inquiry asked) {
    Reading reading = asked.reading();
    String hash = asked.arguments().required("txhash", reading.network().format()::hash);
    TransactionInfo transaction = Transactions.withHash(reading, hash);
    if (transaction == null) {
      throw Problem.notFound(
          "Transaction not found in blocks %d to %d."
              .formatted(reading.commit().startHeight(), reading.indexedHeight()));
    }
    return transaction;
  }

  /** Empty before Byzantium, as at Etherscan. */
  private static String receiptStatus(TransactionInfo transaction) {
    Boolean success = transaction.success();
    return success == null ? "" : success ? "1" : "0";
  }

  private static Place placeOf(TransactionInfo transaction) {
    return new Place(transaction.height(), transaction.hash());
  }

  private static Fields fields(TransactionInfo transaction, Surroundings around) {
    Boolean success = transaction.success();
    String input = requireNonNull(transaction.input());
    return around
        .start(placeOf(transaction), transaction.time())
        .with("nonce", transaction.nonce())
        .with("from", transaction.from())
        .with("to", Strings.nullToEmpty(transaction.to()))
        .with("value", transaction.value())
        .with("gas", transaction.gasLimit())
        .with("gasPrice", transaction.gasPrice())
        .with("gasUsed", transaction.gasUsed())
        .with("isError", success == null ? null : success ? "0" : "1")
        .with("txreceipt_status", receiptStatus(transaction))
        .with("input", input)
        .with("methodId", input.substring(0, Math.min(input.length(), METHOD_LENGTH)))
        .with("contractAddress", Strings.nullToEmpty(transaction.createdContract()));
  }
}
