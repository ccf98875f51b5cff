package io.chaintally.api.etherscan;

import com.google.common.collect.Lists;
import io.chaintally.api.Finder;
import io.chaintally.api.Reading;
import io.chaintally.api.etherscan.Surroundings.Place;
import io.chaintally.api.explorer.Logs;
import io.chaintally.api.explorer.Logs.LogInfo;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The logs module, whose numbers are hex. */
final class LogActions {
  private static final int LARGEST_PAGE = 1000;

  private LogActions() {}

  static Answer list(Inquiry asked) {
    Reading reading = asked.reading();
    Finder finder =
        TopicFilter.of(asked.arguments()).finder(reading, asked.addressOrNull("address"));
    return History.of(asked, "fromBlock", "toBlock", LARGEST_PAGE, false)
        .answer(
            "No records found",
            slice -> {
              List<LogInfo> found =
                  finder.find(reading, slice).stream()
                      .map(row -> Logs.describe(reading, row))
                      .toList();
              Surroundings around =
                  new Surroundings(
                      reading, Lists.transform(found, LogActions::placeOf), Surroundings.Needs.GAS);
              return found.stream().map(each -> fields(each, around)).toList();
            });
  }

  private static Place placeOf(LogInfo log) {
    return new Place(log.height(), log.transaction());
  }

  private static Fields fields(LogInfo log, Surroundings around) {
    Place place = placeOf(log);
    return new Fields()
        .with("address", log.address())
        .with("topics", log.topics())
        .with("data", log.data())
        .with("blockNumber", hex(log.height()))
        .with("blockHash", around.blockHash(place))
        .with("timeStamp", hex(Instant.parse(log.time()).getEpochSecond()))
        .with("gasPrice", hex(around.amount(place, "gas_price")))
        .with("gasUsed", hex(around.amount(place, "gas_used")))
        .with("logIndex", hex(log.logIndex()))
        .with("transactionHash", log.transaction())
        .with("transactionIndex", hex(around.amount(place, "position")));
  }

  private static @Nullable String hex(@Nullable Object decimal) {
    return decimal == null ? null : Arguments.quantity(decimal.toString());
  }
}
