package io.chaintally.app.testing;

import com.clickhouse.client.api.Client;
import io.chaintally.app.points.Batches;
import io.chaintally.points.Records;
import io.chaintally.points.programme.Programme;
import io.chaintally.points.roster.Entry;
import io.chaintally.points.roster.RosterBook;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A programme whose holders are simply listed, with one published batch of a day. */
public final class ListedProgramme {
  private static final Instant START = Instant.parse("2025-01-01T00:00:00Z");

  private ListedProgramme() {}

  /** The n-th address holds n thirds of a token, roughly. Returns the programme's file. */
  public static Path publish(String name, String moreRules, List<String> addresses)
      throws IOException {
    Path folder = Files.createDirectories(Stack.directory().resolve(name));
    Files.writeString(
        folder.resolve("held.csv"),
        IntStream.range(0, addresses.size())
            .mapToObj(
                i ->
                    "%s,%s,%s%n"
                        .formatted(
                            addresses.get(i),
                            START,
                            new BigDecimal("0.3333").multiply(BigDecimal.valueOf(i + 1L))))
            .collect(Collectors.joining("", "address,time,amount\n", "")));
    Path file =
        Files.writeString(
            folder.resolve("points.yaml"),
            "name: %s\nstart: %s\nend: 2025-01-02\nassets: {positions: held.csv, price: 1}\n%s"
                .formatted(name, START, moreRules));
    try (Client clickHouse = Stack.platform().services().writer().connect()) {
      Records records = new Records(clickHouse, Map.of(), Clock.systemUTC());
      Programme programme = records.read(file);
      if (!programme.referralRates().isEmpty()) {
        new RosterBook(clickHouse, name)
            .add(
                List.of(
                    Entry.kyc(addresses.get(0), START),
                    Entry.referral(addresses.get(1), addresses.get(0), START)));
      }
      Batches.publish(programme, records, programme.span().to(), false);
    }
    return file;
  }
}
