package io.chaintally.api.etherscan;

import static java.util.Objects.requireNonNull;

import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.explorer.Transfers;
import java.time.Instant;

/** The internal transfers of an address, of a transaction, or of a range of blocks. */
final class InternalActions {
  private InternalActions() {}

  static Answer list(Inquiry asked) {
    Reading reading = asked.reading();
    if (!reading.network().scope().internalTransfers()) {
      throw Problem.unanswerable(
          "Internal transactions are not indexed. That takes --internal-transfers.");
    }
    String address = asked.addressOrNull("address");
    String hash = asked.arguments().has("txhash") ? TransactionActions.named(asked).hash() : null;
    if (address != null && hash != null) {
      throw Problem.badParameter("address", "give it or txhash, not both");
    }
    return History.of(asked, "startblock", "endblock", Paging.WINDOW, hash != null)
        .answer(
            "No transactions found",
            slice ->
                (hash == null
                        ? Transfers.findInternal(reading, address, slice)
                        : Transfers.findInternalIn(reading, hash, slice))
                    .stream().map(InternalActions::fields).toList());
  }

  private static Fields fields(Transfers.TransferInfo transfer) {
    Transfers.CallInfo call = requireNonNull(transfer.call());
    boolean creates = call.type().startsWith("create");
    return new Fields()
        .with("blockNumber", transfer.height())
        .with("timeStamp", Instant.parse(transfer.time()).getEpochSecond())
        .with("hash", transfer.transaction())
        .with("from", transfer.from())
        .with("to", creates ? "" : transfer.to())
        .with("value", transfer.amount())
        .with("contractAddress", creates ? transfer.to() : "")
        .with("input", "")
        .with("type", call.type())
        .with("gas", call.gas())
        .with("gasUsed", call.gasUsed())
        .with("traceId", call.number())
        .with("isError", 0)
        .with("errCode", "");
  }
}
