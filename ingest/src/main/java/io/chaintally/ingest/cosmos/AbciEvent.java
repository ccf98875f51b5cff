package io.chaintally.ingest.cosmos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.io.BaseEncoding;
import io.chaintally.ingest.NodeException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An event that indexing uses, in plain text.
 *
 * @param attributes keys and values in turn
 */
record AbciEvent(Kind kind, List<String> attributes) {
  static final String CONTRACT = "_contract_address";

  /** By the event's type, with the keys that tell how it is encoded. */
  enum Kind {
    COIN_SPENT("spender", "amount"),
    COIN_RECEIVED("receiver", "amount"),
    TRANSFER("recipient", "amount"),
    COINBASE("minter", "amount"),
    BURN("burner", "amount"),
    TX("fee", "fee_payer", "acc_seq"),
    // A contract chooses every key but this one.
    WASM(CONTRACT),
    EXECUTE(CONTRACT),
    INSTANTIATE(CONTRACT),
    MIGRATE(CONTRACT);

    private static final Map<String, Kind> BY_TYPE =
        Maps.uniqueIndex(List.of(values()), kind -> kind.name().toLowerCase(Locale.ROOT));

    private final ImmutableSet<String> plainKeys;
    private final ImmutableSet<String> encodedKeys;

    Kind(String... keys) {
      plainKeys = ImmutableSet.copyOf(keys);
      encodedKeys =
          ImmutableSet.copyOf(
              Iterables.transform(
                  plainKeys, key -> BaseEncoding.base64().encode(key.getBytes(UTF_8))));
    }

    /** Null for a type that is not used. */
    static @Nullable Kind ofType(String type) {
      return BY_TYPE.get(type);
    }
  }

  /**
   * Forks and upgrades mix the encodings, so each event's keys decide: a value such as 1000uatom
   * can be both. Old nodes merge events of one type, which gives several here.
   */
  static List<AbciEvent> of(Kind kind, List<String> attributes) {
    boolean plain = false;
    boolean encoded = false;
    for (int i = 0; i < attributes.size(); i += 2) {
      plain |= kind.plainKeys.contains(attributes.get(i));
      encoded |= kind.encodedKeys.contains(attributes.get(i));
    }
    if (!plain && !encoded) {
      return List.of();
    }
    if (!plain) {
      attributes.replaceAll(AbciEvent::decode);
    }
    return new AbciEvent(kind, attributes).splitAtRepeatsOf(kind.plainKeys);
  }

  /** A new event starts where one of these keys comes again. */
  List<AbciEvent> splitAtRepeatsOf(Set<String> keys) {
    List<AbciEvent> parts = new ArrayList<>(1);
    int start = 0;
    for (int i = 2; i < attributes.size(); i += 2) {
      String key = attributes.get(i);
      if (keys.contains(key) && find(key, start) < i) {
        parts.add(new AbciEvent(kind, attributes.subList(start, i)));
        start = i;
      }
    }
    parts.add(
        start == 0 ? this : new AbciEvent(kind, attributes.subList(start, attributes.size())));
    return parts;
  }

  /** The first value of a key. Empty if there is none. */
  String get(String key) {
    int at = find(key, 0);
    return at < 0 ? "" : attributes.get(at + 1);
  }

  /** An address may be spelt in capitals. */
  String address(String key) {
    return get(key).toLowerCase(Locale.ROOT);
  }

  private int find(String key, int from) {
    for (int i = from; i < attributes.size(); i += 2) {
      if (attributes.get(i).equals(key)) {
        return i;
      }
    }
    return -1;
  }

  private static String decode(String text) {
    try {
      return new String(Base64.getDecoder().decode(text), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new NodeException("the node sent an event that is only partly base64", e);
    }
  }
}
