package io.chaintally.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A token that is written into the tables by SQL, and whose truth is a formula. Its holders come in
 * the first half of the blocks. In each block of the second half, every whale's balance changes, so
 * that there are as many changes as holders.
 *
 * @param falling whether the whales get ever poorer, so that nearly all closed versions lie above
 *     the first holder. Otherwise they lie among the whales
 */
record HugeToken(int holders, boolean falling) {
  static final String ID = "0x" + "77".repeat(20);
  static final int BLOCKS = 1_000;

  private static final int STEPS = BLOCKS / 2;
  private static final int STEPS_PER_PART = 50;
  private static final BigInteger UNIT = BigInteger.valueOf(1_234_567_890_123_457L);

  /** The same as the methods below. */
  private static final String FORMULAS =
      """
      (SELECT arraySort(groupArray(sequence)) FROM _blocks) AS frames,
      (SELECT arraySort(groupArray(time)) FROM _blocks) AS times,
      x -> bitXor(x * 11400714819323198485, bitShiftRight(x * 11400714819323198485, 29)) * 13787848793156543929 AS mix,
      x -> lower(hex(reinterpretAsFixedString(byteSwap(x)))) AS digits,
      x -> concat('0x', digits(mix(x)), digits(mix(mix(x))), digits(toUInt32(x))) AS address_of,
      x -> 1 + x % {steps:UInt64} AS minted,
      (x, s) -> toUInt64(if(x < {whales:UInt64},
          {holders:UInt64} + toUInt64({steps:UInt64} - s) * {fall:UInt64} + bitShiftRight(mix(x * 65536 + toUInt64(s)), 38),
          toUInt64({holders:UInt64} - x))) AS units,
      x -> toUInt256(x) * 1234567890123457 AS amount,
      (x, s) -> frames[1 + if(s = 0, minted(x), {steps:UInt64} + toUInt64(s))] AS written
      """;

  void writeInto(Following chaintally) throws IOException, InterruptedException {
    String script = Resources.toString(Resources.getResource(getClass(), "huge-token.sql"), UTF_8);
    Map<String, Object> values =
        new HashMap<>(
            Map.of(
                "token", ID, "holders", holders, "whales", whales(), "steps", STEPS, "fall",
                fall()));
    for (String statement : Splitter.on(";\n").omitEmptyStrings().split(script)) {
      int end = statement.contains("{after:") ? STEPS : 1;
      for (int after = 0; after < end; after += STEPS_PER_PART) {
        values.putAll(Map.of("after", after, "through", after + STEPS_PER_PART));
        chaintally.write(statement.replace("$formulas", FORMULAS), values);
      }
    }
  }

  /** A hundred rows of the rich list: the rank, the address and the balance, parted by spaces. */
  List<String> page(long height, int skipped) {
    IntStream whales =
        IntStream.range(0, whales())
            .boxed()
            .sorted(
                Comparator.comparing((Integer whale) -> -units(whale, height))
                    .thenComparing(HugeToken::address))
            .mapToInt(Integer::intValue);
    int[] page =
        IntStream.concat(whales, IntStream.range(whales(), holders))
            .filter(holder -> 1 + holder % STEPS <= height)
            .skip(skipped)
            .limit(100)
            .toArray();
    return IntStream.range(0, page.length)
        .mapToObj(i -> (skipped + i + 1) + " " + address(page[i]) + " " + balance(page[i], height))
        .toList();
  }

  static String address(int holder) {
    return "0x%016x%016x%08x".formatted(mix(holder), mix(mix(holder)), holder);
  }

  BigInteger balance(int holder, long height) {
    return UNIT.multiply(BigInteger.valueOf(units(holder, height)));
  }

  private long units(int holder, long height) {
    long step = Math.max(0, Math.min(height, BLOCKS) - STEPS);
    return holder < whales()
        ? holders + (STEPS - step) * fall() + (mix(holder * 65_536L + step) >>> 38)
        : holders - holder;
  }

  private int whales() {
    return holders / STEPS;
  }

  private long fall() {
    return falling ? 1_000_000 : 0;
  }

  static long mix(long value) {
    long spread = value * 0x9e3779b97f4a7c15L;
    return (spread ^ (spread >>> 29)) * 0xbf58476d1ce4e5b9L;
  }
}
