package io.chaintally.contracts;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.chains.Event;
import io.chaintally.contracts.AbiValues.AbiType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.web3j.crypto.Hash;
import org.web3j.utils.Numeric;

/** Decodes a contract's calls and logs. What does not fit its declaration gives null. */
public final class Abi {
  private static final int SELECTOR_LENGTH = 10;

  private record Entry(String name, String signature, List<AbiType> types, List<Boolean> indexed) {}

  /** By selector or topic. Events of one signature can index different arguments. */
  private final Map<String, List<Entry>> entries = new HashMap<>();

  public Abi(JsonNode abi) {
    for (JsonNode declared : abi) {
      String kind = declared.path("type").asText();
      Entry entry = kind.matches("function|event") ? entry(declared) : null;
      if (entry != null && !declared.path("anonymous").asBoolean()) {
        String hash = Hash.sha3String(entry.signature());
        entries
            .computeIfAbsent(
                kind.equals("event") ? hash : hash.substring(0, SELECTOR_LENGTH),
                key -> new ArrayList<>())
            .add(entry);
      }
    }
  }

  /** Bytes after the arguments are allowed, as the contract allows them. */
  public @Nullable Event call(String input) {
    return input.length() < SELECTOR_LENGTH
        ? null
        : only(input.substring(0, SELECTOR_LENGTH), List.of(), input.substring(SELECTOR_LENGTH));
  }

  /** An indexed string, array or tuple is the hash that the log has of it. */
  public @Nullable Event log(List<String> topics, String data) {
    return topics.isEmpty() ? null : only(topics.get(0), topics.subList(1, topics.size()), data);
  }

  private @Nullable Event only(String key, List<String> topics, String data) {
    List<Event> fitting =
        entries.getOrDefault(key, List.of()).stream()
            .map(entry -> decode(entry, topics, data))
            .filter(Objects::nonNull)
            .distinct()
            .limit(2)
            .toList();
    return fitting.size() == 1 ? fitting.get(0) : null;
  }

  private static @Nullable Entry entry(JsonNode declared) {
    try {
      JsonNode inputs = declared.path("inputs");
      List<AbiType> types = inputs.valueStream().map(AbiType::of).toList();
      String name = declared.path("name").asText();
      return new Entry(
          name,
          name + AbiType.listed(types),
          types,
          inputs.valueStream().map(input -> input.path("indexed").asBoolean()).toList());
    } catch (IllegalArgumentException tooDeep) {
      return null;
    }
  }

  private static @Nullable Event decode(Entry entry, List<String> topics, String data) {
    if (Collections.frequency(entry.indexed(), true) != topics.size()) {
      return null;
    }
    List<AbiType> inData =
        IntStream.range(0, entry.types().size())
            .filter(i -> !entry.indexed().get(i))
            .mapToObj(entry.types()::get)
            .toList();
    try {
      Iterator<Object> values =
          AbiValues.read(inData, Numeric.hexStringToByteArray(data)).iterator();
      Iterator<String> words = topics.iterator();
      List<Event.Argument> arguments = new ArrayList<>();
      for (int i = 0; i < entry.types().size(); i++) {
        AbiType type = entry.types().get(i);
        boolean indexed = entry.indexed().get(i);
        arguments.add(
            new Event.Argument(
                type.name(),
                type.canonical(),
                indexed,
                indexed ? topic(type, words.next()) : values.next()));
      }
      return new Event(entry.name(), entry.signature(), arguments);
    } catch (IllegalArgumentException malformed) {
      return null;
    }
  }

  private static Object topic(AbiType type, String word) {
    return type.kind() != AbiType.Kind.PLAIN || type.isDynamic()
        ? word
        : AbiValues.read(List.of(type), Numeric.hexStringToByteArray(word)).get(0);
  }
}
