package io.chaintally.wallet.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.Iterables;
import io.chaintally.chains.ChainFormat;
import io.chaintally.schemas.Failure;
import io.chaintally.wallet.ledger.Asset;
import io.chaintally.wallet.ledger.Head;
import io.chaintally.wallet.ledger.Move;
import io.chaintally.wallet.ledger.Transaction;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an index has, and what it therefore cannot say.
 *
 * @param coin the native token's description, which an index without transactions may lack
 */
record Coverage(JsonNode status, JsonNode coin) {
  private static final int LONG_LAG_SECONDS = 60;

  static Coverage of(IndexApi api) {
    JsonNode status = api.data("status");
    if (!status.hasNonNull("indexedHeight")) {
      throw new Failure("The index has no block yet", "Try again shortly");
    }
    Coverage bare = new Coverage(status, MissingNode.getInstance());
    return bare.has("transactions")
        ? new Coverage(status, api.data("tokens", ChainFormat.NATIVE))
        : bare;
  }

  Asset asset() {
    return Answers.asset(coin, "id");
  }

  boolean has(String content) {
    return Iterables.any(status.path("has"), one -> one.asText().equals(content));
  }

  /** If not, the coin moves as the value of a transaction. */
  boolean listsCoinTransfers() {
    return coin.hasNonNull("transfers");
  }

  boolean tracksCoin() {
    return has("transactions") && status.path("nativeBalances").asText().equals("indexed");
  }

  /** Where fees are transfers, the address that gets them. */
  @Nullable String feeCollector() {
    return Answers.text(status, "feeCollector");
  }

  Move move(JsonNode transfer) {
    return Answers.move(transfer, feeCollector());
  }

  Head head() {
    long height = status.path("indexedHeight").asLong();
    return new Head(
        height,
        // An audit can still add to the top block, final or not.
        Math.min(status.path("finalHeight").asLong(-1), height - 1),
        Stream.of("chain", "epoch", "startHeight", "scope", "tokens", "nativeBalances")
            .map(field -> status.path(field).toString())
            .collect(Collectors.joining()),
        status.path("done").asText(),
        historyLimits(),
        balanceLimits(),
        transactionLimits());
  }

  private List<String> historyLimits() {
    List<String> limits = commonLimits();
    if (startsLate()) {
      limits.add("The index starts at block %d. Nothing before it is listed.".formatted(start()));
    }
    if (has("transactions") && !tracksCoin()) {
      limits.add(
          "The index has no balances of the coin, so it misses what contracts paid out in it,"
              + " rewards, and any fee besides gas.");
    }
    return limits;
  }

  private List<String> balanceLimits() {
    List<String> limits = commonLimits();
    if (startsLate()) {
      limits.add(
          "The index starts at block %d. A token that has not moved since may be missing."
              .formatted(start()));
    }
    return limits;
  }

  private List<String> transactionLimits() {
    List<String> limits = commonLimits();
    if (has("transactions") && !listsCoinTransfers()) {
      limits.add(
          "A transaction does not list what contracts pay out in the coin, or fees besides gas.");
    }
    return limits;
  }

  private List<String> commonLimits() {
    List<String> limits = new ArrayList<>();
    if (!has("transactions")) {
      limits.add(
          "The index keeps only %s, so the coin and fees can be missing."
              .formatted(status.hasNonNull("tokens") ? "the tokens chosen for it" : "tokens"));
    }
    if (status.path("lagSeconds").asLong() > LONG_LAG_SECONDS) {
      limits.add("The index is behind its node, which has block " + status.get("headHeight") + ".");
    }
    return limits;
  }

  private boolean startsLate() {
    return start() > 1;
  }

  private long start() {
    return status.path("startHeight").asLong();
  }

  /**
   * A row of transactions with its transfers. Its value and fee count unless they are among them.
   */
  Transaction transaction(JsonNode row, List<Move> transfers) {
    String from = Answers.text(row, "from");
    String to = Answers.text(row, row.hasNonNull("to") ? "to" : "createdContract");
    boolean failed = !row.path("success").asBoolean(true);
    List<Move> moves = new ArrayList<>();
    BigInteger value = Answers.amount(row, "value");
    if (!listsCoinTransfers() && !failed && value != null && from != null && to != null) {
      moves.add(new Move(from, to, asset(), value, null));
    }
    moves.addAll(transfers);
    BigInteger fee = Answers.amount(row, row.hasNonNull("fee") ? "fee" : "gasFee");
    long inputs = transfers.stream().filter(Move::isInput).count();
    return new Transaction(
        row.required("hash").asText(),
        Answers.height(row),
        Answers.time(row),
        moves,
        fee == null || feeCollector() != null ? null : new Transaction.Fee(asset(), fee, from),
        failed,
        (int) Math.max(0, row.path("inputs").asLong() - inputs));
  }
}
