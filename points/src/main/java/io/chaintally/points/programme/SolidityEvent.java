package io.chaintally.points.programme;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.web3j.crypto.Hash;

/** An event by its declaration, such as Staked(address indexed user, uint256 amount). */
final class SolidityEvent implements EventRule {
  private static final int WORD = 32;
  private static final int ADDRESS_BITS = 160;
  private static final Pattern DECLARATION =
      Pattern.compile("(?:event\\s+)?(\\w+)\\s*\\(([^()]+)\\)\\s*;?");

  /** Each of these types takes one word in a log's head. */
  private static final Pattern FIELD =
      Pattern.compile(
          "(address|bool|string|bytes\\d*|u?int\\d*)((?:\\[])*)(?:\\s+payable)?(\\s+indexed)?(?:\\s+(\\w+))?");

  /**
   * @param place among the topics, or among the words of the data
   */
  private record Field(String type, boolean isIndexed, int place) {
    BigInteger in(byte[] topics, byte[] data) {
      return new BigInteger(1, isIndexed ? topics : data, place * WORD, WORD);
    }

    String position() {
      return (isIndexed ? "topic" : "word") + place;
    }
  }

  private final Map<String, Field> fields = new LinkedHashMap<>();
  private final Map<Field, BigInteger> conditions = new HashMap<>();
  private final String signature;
  private final byte[] topic;
  private final Field account;
  private final Field amount;
  private int topicCount = 1;
  private int wordCount;

  SolidityEvent(String declaration, String account, String amount, Map<String, String> where) {
    Matcher parts = DECLARATION.matcher(declaration);
    checkArgument(
        parts.matches(),
        "an event is wasm, or a declaration without tuples, such as Staked(address indexed user, uint256 amount)");
    List<String> types = new ArrayList<>();
    for (String field : Splitter.on(',').trimResults().split(parts.group(2))) {
      types.add(declare(field).type());
    }
    signature = parts.group(1) + "(" + String.join(",", types) + ")";
    topic = Hash.sha3(signature.getBytes(UTF_8));
    this.account = field(account, "address", "an address");
    this.amount = field(amount, "uint\\d+", "a uint");
    where.forEach(
        (name, value) ->
            conditions.put(
                field(name, "address|bool|bytes32|uint\\d+", "an address, bool, bytes32 or uint"),
                word(value)));
  }

  @Override
  public @Nullable Move read(byte[] topics, byte[] data) {
    if (topics.length < WORD || !Arrays.equals(topics, 0, WORD, topic, 0, WORD)) {
      return null;
    }
    checkArgument(
        topics.length == topicCount * WORD && data.length >= wordCount * WORD,
        "%s has %s indexed arguments there, and %s bytes of data",
        signature,
        topics.length / WORD - 1,
        data.length);
    for (Map.Entry<Field, BigInteger> condition : conditions.entrySet()) {
      if (!condition.getKey().in(topics, data).equals(condition.getValue())) {
        return null;
      }
    }
    BigInteger address = account.in(topics, data);
    checkArgument(address.bitLength() <= ADDRESS_BITS, "its account is not an address");
    return new Move(
        "0x" + Strings.padStart(address.toString(16), ADDRESS_BITS / 4, '0'),
        amount.in(topics, data));
  }

  @Override
  public String identity() {
    Map<String, BigInteger> sorted = new TreeMap<>();
    conditions.forEach((field, value) -> sorted.put(field.position(), value));
    return String.join(" ", signature, account.position(), amount.position(), sorted.toString());
  }

  private Field declare(String text) {
    Matcher parts = FIELD.matcher(text);
    checkArgument(parts.matches(), "%s is not a type and a name that can be read", text);
    String type = parts.group(1).replaceFirst("int$", "int256") + parts.group(2);
    boolean isIndexed = parts.group(3) != null;
    Field field = new Field(type, isIndexed, isIndexed ? topicCount++ : wordCount++);
    if (parts.group(4) != null) {
      checkArgument(fields.put(parts.group(4), field) == null, "it has two %s", parts.group(4));
    }
    return field;
  }

  private Field field(String name, String types, String kind) {
    Field field = fields.get(name);
    if (field == null) {
      throw new IllegalArgumentException(
          "it has no argument %s, only %s".formatted(name, fields.keySet()));
    }
    checkArgument(field.type().matches(types), "its %s is not %s", name, kind);
    return field;
  }

  private static BigInteger word(String value) {
    String text = value.toLowerCase(Locale.ROOT);
    if (text.equals("true") || text.equals("false")) {
      return text.equals("true") ? BigInteger.ONE : BigInteger.ZERO;
    }
    checkArgument(
        text.matches("\\d{1,78}|0x[0-9a-f]{1,64}"),
        "%s is not a number, hex, true or false",
        value);
    return text.startsWith("0x") ? new BigInteger(text.substring(2), 16) : new BigInteger(text);
  }
}
