package io.chaintally.points.programme;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A CosmWasm contract's event, whose log has no topics and a JSON array of keys and values.
 *
 * @param where the attributes that tell it from the contract's other events
 * @param denom the coin that counts, where an amount is a list of coins
 */
record WasmEvent(String account, String amount, Map<String, String> where, String denom)
    implements EventRule {
  static final String NAME = "wasm";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern COIN = Pattern.compile("(\\d{1,78})([a-zA-Z].*)?");

  WasmEvent {
    checkArgument(!where.isEmpty(), "it needs a condition, such as where: {action: bond}");
  }

  @Override
  public @Nullable Move read(byte[] topics, byte[] data) {
    checkArgument(topics.length == 0, "it is not a wasm event");
    ListMultimap<String, String> attributes = attributes(data);
    for (Map.Entry<String, String> condition : where.entrySet()) {
      if (!attributes.containsEntry(condition.getKey(), condition.getValue())) {
        return null;
      }
    }
    return new Move(only(attributes, account), units(only(attributes, amount)));
  }

  @Override
  public String identity() {
    return String.join(" ", NAME, account, amount, new TreeMap<>(where).toString());
  }

  private static ListMultimap<String, String> attributes(byte[] data) {
    ListMultimap<String, String> attributes = ArrayListMultimap.create();
    try {
      JSON.readTree(data)
          .forEach(pair -> attributes.put(pair.path(0).asText(), pair.path(1).asText()));
    } catch (IOException e) {
      throw new IllegalArgumentException("it is not a wasm event", e);
    }
    return attributes;
  }

  private static String only(ListMultimap<String, String> attributes, String key) {
    List<String> values = attributes.get(key);
    checkArgument(values.size() == 1, "it has %s attributes named %s", values.size(), key);
    return values.get(0);
  }

  private BigInteger units(String coins) {
    BigInteger sum = BigInteger.ZERO;
    for (String coin : Splitter.on(',').trimResults().split(coins)) {
      Matcher parts = COIN.matcher(coin);
      checkArgument(parts.matches(), "its %s is not an amount", amount);
      if (parts.group(2) == null || parts.group(2).equals(denom)) {
        sum = sum.add(new BigInteger(parts.group(1)));
      }
    }
    return sum;
  }
}
