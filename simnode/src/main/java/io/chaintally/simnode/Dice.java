package io.chaintally.simnode;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigInteger;
import java.util.List;
import java.util.SplittableRandom;

/** Seeded chance: the same seed and the same calls give the same values. Not thread-safe. */
public final class Dice {
  private static final byte[] DIGITS = "0123456789abcdef".getBytes(ISO_8859_1);

  private final SplittableRandom random;

  public Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  public boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  public int below(int bound) {
    return random.nextInt(bound);
  }

  /** Both ends included. */
  public int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  public long nextSeed() {
    return random.nextLong();
  }

  public <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  /** Picks the n-th choice about 1/n as often as the first (Zipf's law). */
  public <T> T pickSkewed(List<T> choices) {
    int index = (int) ((StrictMath.pow(2.0 * choices.size() + 1, random.nextDouble()) - 1) / 2);
    return choices.get(Math.min(index, choices.size() - 1));
  }

  /** Anything from nothing to just under the whole. */
  public BigInteger partOf(BigInteger whole) {
    return whole.multiply(BigInteger.valueOf(random.nextLong() >>> 1)).shiftRight(63);
  }

  /** So many random bytes, in hexadecimal after "0x". */
  public String hex(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return hex(bytes);
  }

  /** Several times quicker than HexFormat, which would be a third of the work of rendering. */
  public static String hex(byte[] bytes) {
    byte[] text = new byte[2 + 2 * bytes.length];
    text[0] = '0';
    text[1] = 'x';
    for (int i = 0; i < bytes.length; i++) {
      text[2 + 2 * i] = DIGITS[(bytes[i] >> 4) & 15];
      text[3 + 2 * i] = DIGITS[bytes[i] & 15];
    }
    return new String(text, ISO_8859_1);
  }
}
