package io.chaintally.contracts;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.math.LongMath;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Reads ABI-encoded values. No more words are read than the data has, so offsets that point at each
 * other cannot make small data large. Malformed data throws IllegalArgumentException.
 */
final class AbiValues {
  private static final int WORD = 32;
  private static final int MAX_DEPTH = 32;
  private static final int MAX_WORDS = 1 << 15;
  private static final Pattern ARRAY = Pattern.compile("(.+)\\[(\\d{0,9})]");
  private static final Pattern SIZED = Pattern.compile("(uint|int|bytes)(\\d{1,3})");

  /**
   * A type of an ABI.
   *
   * @param parts a tuple's components, or an array's element
   * @param count an array's length, or -1 if the data states it
   */
  record AbiType(String name, String canonical, Kind kind, List<AbiType> parts, int count) {
    enum Kind {
      PLAIN,
      TUPLE,
      ARRAY
    }

    static AbiType of(JsonNode parameter) {
      return of(parameter, parameter.path("type").asText(), 0);
    }

    private static AbiType of(JsonNode parameter, String type, int depth) {
      checkArgument(depth <= MAX_DEPTH);
      String name = parameter.path("name").asText();
      Matcher array = ARRAY.matcher(type);
      if (array.matches()) {
        AbiType element = of(parameter, array.group(1), depth + 1);
        int count = array.group(2).isEmpty() ? -1 : Integer.parseInt(array.group(2));
        String canonical = "%s[%s]".formatted(element.canonical, array.group(2));
        return new AbiType(name, canonical, Kind.ARRAY, List.of(element), count);
      }
      if (!type.equals("tuple")) {
        return new AbiType(name, type, Kind.PLAIN, List.of(), 0);
      }
      List<AbiType> parts =
          parameter
              .path("components")
              .valueStream()
              .map(part -> of(part, part.path("type").asText(), depth + 1))
              .toList();
      return new AbiType(name, listed(parts), Kind.TUPLE, parts, 0);
    }

    static String listed(List<AbiType> types) {
      return types.stream().map(AbiType::canonical).collect(Collectors.joining(",", "(", ")"));
    }

    boolean isDynamic() {
      return count < 0
          || canonical.equals("string")
          || canonical.equals("bytes")
          || parts.stream().anyMatch(AbiType::isDynamic);
    }

    long headBytes() {
      if (kind == Kind.PLAIN || isDynamic()) {
        return WORD;
      }
      long once = parts.stream().mapToLong(AbiType::headBytes).reduce(0, LongMath::saturatedAdd);
      return kind == Kind.TUPLE ? once : LongMath.saturatedMultiply(once, count);
    }
  }

  private final byte[] data;
  private int wordsLeft;

  private AbiValues(byte[] data) {
    this.data = data;
    wordsLeft = Math.min(MAX_WORDS, (data.length + WORD - 1) / WORD);
  }

  /** Each is text, a list for an array, or a map for a tuple. */
  static List<Object> read(List<AbiType> types, byte[] data) {
    return new AbiValues(data).sequence(types, 0);
  }

  private List<Object> sequence(List<AbiType> types, long start) {
    List<Object> values = new ArrayList<>();
    long head = start;
    for (AbiType type : types) {
      values.add(value(type, type.isDynamic() ? start + size(head) : head));
      head += type.headBytes();
    }
    return values;
  }

  private Object value(AbiType type, long at) {
    return switch (type.kind()) {
      case PLAIN -> plain(type.canonical(), at);
      case TUPLE -> named(type.parts(), sequence(type.parts(), at));
      case ARRAY -> {
        int count = type.count() < 0 ? size(at) : type.count();
        checkArgument(count <= wordsLeft);
        yield sequence(
            Collections.nCopies(count, type.parts().get(0)), type.count() < 0 ? at + WORD : at);
      }
    };
  }

  private static Map<String, Object> named(List<AbiType> parts, List<Object> values) {
    Map<String, Object> named = new LinkedHashMap<>();
    for (int i = 0; i < parts.size(); i++) {
      named.put(
          parts.get(i).name().isEmpty() ? Integer.toString(i) : parts.get(i).name(), values.get(i));
    }
    return named;
  }

  private String plain(String type, long at) {
    return switch (type) {
      case "string" -> new String(take(at + WORD, size(at)), UTF_8);
      case "bytes" -> hex(take(at + WORD, size(at)));
      case "address" -> "0x%040x".formatted(unsigned(at, 160));
      case "bool" -> Boolean.toString(unsigned(at, 1).signum() > 0);
      case "function" -> fixedBytes(at, 24);
      default -> sized(type, at);
    };
  }

  private String sized(String type, long at) {
    Matcher sized = SIZED.matcher(type);
    checkArgument(sized.matches());
    int size = Integer.parseInt(sized.group(2));
    if (sized.group(1).equals("int")) {
      BigInteger value = new BigInteger(take(at, WORD));
      checkArgument(value.bitLength() < size);
      return value.toString();
    }
    return sized.group(1).equals("uint") ? unsigned(at, size).toString() : fixedBytes(at, size);
  }

  private String fixedBytes(long at, int length) {
    checkArgument(length <= WORD);
    byte[] word = take(at, WORD);
    checkArgument(IntStream.range(length, WORD).allMatch(i -> word[i] == 0));
    return hex(Arrays.copyOf(word, length));
  }

  private int size(long at) {
    return unsigned(at, 30).intValue();
  }

  private BigInteger unsigned(long at, int bits) {
    BigInteger value = new BigInteger(1, take(at, WORD));
    checkArgument(value.bitLength() <= bits);
    return value;
  }

  private byte[] take(long at, int length) {
    wordsLeft -= (length + WORD - 1) / WORD;
    checkArgument(wordsLeft >= 0 && at + length <= data.length);
    return Arrays.copyOfRange(data, (int) at, (int) at + length);
  }

  private static String hex(byte[] bytes) {
    return "0x" + HexFormat.of().formatHex(bytes);
  }
}
