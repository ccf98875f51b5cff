package io.chaintally.contracts;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compiled code, with the places that are filled when it is deployed. All code here is lower-case
 * hex without 0x.
 *
 * @param libraries by file and name
 * @param immutables by the id of their declaration
 */
record Bytecode(
    String object, Map<String, List<Place>> libraries, Map<String, List<Place>> immutables) {
  /** The CBOR before a metadata hash: the key ipfs, bzzr0 or bzzr1, and the value's length. */
  private static final Pattern BEFORE_HASH =
      Pattern.compile("a[1-4](?:646970667358221220|65627a7a723[01]5820)(?=[0-9a-f]{64})");

  private static final int HASH_BYTES = 32;

  /**
   * Two hashes all but never agree in more bytes. A forged start that reaches into a real hash
   * does, since it spans the real start's nine.
   */
  private static final int MAX_AGREEING_BYTES = 8;

  /** A library's code starts by pushing its own address, which is zero until it is deployed. */
  private static final String LIBRARY_START = "73" + "00".repeat(20);

  /** A run of bytes. */
  record Place(int start, int length) {
    String in(String code) {
      return code.substring(2 * start, 2 * (start + length));
    }

    void fill(StringBuilder code, String value) {
      code.replace(2 * start, 2 * (start + length), value);
    }
  }

  /**
   * Whether it is the code at this address.
   *
   * @param hashes places where the two may differ
   */
  boolean isDeployedAs(String deployed, String address, List<Place> hashes) {
    if (object.isEmpty() || object.length() != deployed.length()) {
      return false;
    }
    StringBuilder expected = filledFrom(deployed, hashes);
    if (object.startsWith(LIBRARY_START)) {
      new Place(1, 20).fill(expected, address.substring(2));
    }
    return deployed.contentEquals(expected);
  }

  /** What follows this code in a transaction's input, or null if that starts with other code. */
  @Nullable String restOf(String input, List<Place> hashes) {
    return !object.isEmpty()
            && input.length() >= object.length()
            && input.startsWith(filledFrom(input, hashes).toString())
        ? "0x" + input.substring(object.length())
        : null;
  }

  /** All that looks like a metadata hash: its own, and those of the contracts that it creates. */
  List<Place> seemingHashes() {
    return BEFORE_HASH
        .matcher(object)
        .results()
        .filter(match -> match.start() % 2 == 0)
        .map(match -> new Place(match.end() / 2, HASH_BYTES))
        .toList();
  }

  /**
   * Those that the compiler really derives from the sources' text. A forged one stays the same.
   *
   * @param retouched compiled with a line break added to each source
   */
  List<Place> provenHashes(Bytecode retouched) {
    if (retouched.object.length() != object.length()) {
      return List.of();
    }
    return seemingHashes().stream()
        .filter(hash -> agreeingBytes(hash, retouched.object) <= MAX_AGREEING_BYTES)
        .toList();
  }

  static Map<String, String> valuesIn(String deployed, Map<String, List<Place>> places) {
    return new TreeMap<>(Maps.transformValues(places, same -> "0x" + same.get(0).in(deployed)));
  }

  private long agreeingBytes(Place place, String other) {
    return IntStream.range(place.start(), place.start() + place.length())
        .filter(at -> object.regionMatches(2 * at, other, 2 * at, 2))
        .count();
  }

  /** All places of one library or immutable get one value, as they do in a real deployment. */
  private StringBuilder filledFrom(String deployed, List<Place> hashes) {
    StringBuilder expected = new StringBuilder(object);
    for (List<Place> same : Iterables.concat(libraries.values(), immutables.values())) {
      same.forEach(place -> place.fill(expected, same.get(0).in(deployed)));
    }
    hashes.forEach(hash -> hash.fill(expected, hash.in(deployed)));
    return expected;
  }
}
