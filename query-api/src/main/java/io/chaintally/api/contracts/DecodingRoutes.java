package io.chaintally.api.contracts;

import static io.chaintally.api.Feature.CONTRACTS;
import static java.util.Objects.requireNonNull;

import io.chaintally.api.Envelope;
import io.chaintally.api.Parameter;
import io.chaintally.api.Parameters;
import io.chaintally.api.Reading;
import io.chaintally.api.Route;
import io.chaintally.api.contracts.Decoder.Decoded;
import io.chaintally.api.contracts.Decoder.Decoding;
import io.chaintally.api.explorer.ExplorerRoutes;
import io.chaintally.api.explorer.Logs.LogInfo;
import io.chaintally.api.explorer.TransactionInfo;
import io.chaintally.api.explorer.Transactions;
import io.chaintally.contracts.ContractStore;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The explorer's logs and calls, with what verified ABIs make of them. */
public record DecodingRoutes(ContractStore store) {
  /**
   * A log in words.
   *
   * @param reason why it is not decoded
   */
  public record DecodedLog(LogInfo log, @Nullable Decoded decoded, @Nullable String reason) {}

  public List<Route> all() {
    return List.of(
        Route.of(CONTRACTS, "/transactions/{hash}/call", "A transaction's input, decoded")
            .takes(ExplorerRoutes.HASH)
            .one(Decoding.class, this::call),
        decodedLogs("/transactions/{hash}/logs"),
        decodedLogs("/logs"));
  }

  private Envelope call(Reading reading, Parameters request) {
    TransactionInfo sent = Transactions.named(reading, request);
    return reading.answer(
        sent.selector() == null
            ? Decoding.none("It calls no function.")
            : new Decoder(reading.network(), store)
                .decode(
                    requireNonNull(sent.to()),
                    sent.height(),
                    abi -> abi.call(requireNonNull(sent.input()))));
  }

  private Route decodedLogs(String path) {
    Route plain =
        ExplorerRoutes.all().stream()
            .filter(route -> route.path().equals(Route.PREFIX + path))
            .findAny()
            .orElseThrow();
    return Route.of(CONTRACTS, path + "/decoded", plain.summary() + ", decoded")
        .takes(plain.parameters().toArray(Parameter[]::new))
        .list(
            DecodedLog.class,
            (reading, request) ->
                decoded(reading, ((Route.Query) plain.action()).answer(reading, request)));
  }

  private Envelope decoded(Reading reading, Envelope logs) {
    Decoder decoder = new Decoder(reading.network(), store);
    List<DecodedLog> decoded = new ArrayList<>();
    for (Object item : (List<?>) logs.data()) {
      LogInfo log = (LogInfo) item;
      Decoding decoding =
          decoder.decode(log.address(), log.height(), abi -> abi.log(log.topics(), log.data()));
      decoded.add(new DecodedLog(log, decoding.decoded(), decoding.reason()));
    }
    return logs.with("data", decoded);
  }
}
