package io.chaintally.points;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.chaintally.points.programme.Programme;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** Programmes of listed positions, which need no index. */
class CalculationTest {
  private static final long START = 1_767_225_600;
  private static final int SECONDS = 60;
  private static final int ADDRESSES = 5;

  /** What one calculation leaves, kept in memory. */
  private static final class Left implements Opening, Calculation.Listener {
    private final long time;
    private final List<Holding> holdings = new ArrayList<>();

    Left(long time) {
      this.time = time;
    }

    @Override
    public long time() {
      return time;
    }

    @Override
    public Carried holdings(String source) {
      return new ArrayDeque<>(holdings)::poll;
    }

    @Override
    public Map<Referred, BigDecimal> referrals() {
      return Map.of();
    }

    @Override
    public void add(String source, Holding holding) {
      holdings.add(holding);
    }

    @Override
    public void finished(String source, long addresses) {
      assertThat(holdings).hasSize((int) addresses);
    }
  }

  @Property(tries = 60, seed = "9")
  void anySplitGivesTheSumOverEverySecond(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = SECONDS) int every) throws IOException {
    Random dice = new Random(seed);
    int linked = dice.nextInt(SECONDS);
    int excluded = dice.nextInt(SECONDS);
    int doubled = dice.nextInt(SECONDS - 1);
    int halted = doubled + 1 + dice.nextInt(SECONDS - doubled - 1);
    StringBuilder csv = new StringBuilder("address,time,amount\n");
    long[] held = new long[ADDRESSES];
    long[] sums = new long[ADDRESSES];
    for (int second = -3; second < SECONDS + 3; second++) {
      for (int i = 0; i < ADDRESSES; i++) {
        if (dice.nextInt(8) == 0) {
          held[i] = dice.nextLong(3) * dice.nextInt(1000);
          csv.append("a%d,%s,%d\n".formatted(i, at(second), held[i]));
        }
        if (second >= 0 && second < halted && !(i == 2 && second >= excluded)) {
          sums[i == 1 && second >= linked ? 0 : i] += held[i] * (second >= doubled ? 2L : 1L);
        }
      }
    }
    Path folder = Files.createTempDirectory("points");
    Files.writeString(folder.resolve("held.csv"), csv);
    String yaml =
        """
        {name: p, start: "%s", decimals: 3, links: {address: a1, account: a0, from: "%s"}, exclude: {address: a2, from: "%s"},
         assets: {positions: held.csv, price: 7, schedule: [{from: "%s", multiplier: 2}, {from: "%s", multiplier: 0}]}}
        """;
    Records records =
        new Records(
            null, Map.of(), Clock.fixed(Instant.ofEpochSecond(START + SECONDS), ZoneOffset.UTC));
    Programme programme =
        records.read(
            Files.writeString(
                folder.resolve("p.yaml"),
                yaml.formatted(at(0), at(linked), at(excluded), at(doubled), at(halted))));

    Opening opening = Opening.NONE;
    List<Standing> standings = List.of();
    for (long until = START; until < START + SECONDS; ) {
      until = Math.min(until + every, START + SECONDS);
      Left left = new Left(until);
      standings =
          Calculation.run(new Sources(programme, records, until), opening, left).standings();
      opening = left;
    }
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);

    assertThat(standings)
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, ADDRESSES)
                .mapToObj(
                    i -> new Standing("a" + i, BigDecimal.valueOf(sums[i] * 7 * 1000 / 86_400, 3)))
                .filter(each -> each.points().signum() > 0)
                .toList());
  }

  private static String at(int second) {
    return Instant.ofEpochSecond(START + second).toString();
  }
}
