package io.chaintally.app.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * A YAML file of run's options. A key is an option's name in any usual spelling: rpcRate or
 * rpc-rate, and stake.exitLag or exitLag under stake. Keys at the top hold for every network.
 */
final class ConfigFile {
  private static final String NETWORKS = "networks";

  private final Path file;
  private final CommandSpec run;
  private final Map<String, OptionSpec> options = new TreeMap<>();

  private ConfigFile(Path file, CommandSpec run) {
    this.file = file;
    this.run = run;
    for (OptionSpec option : run.options()) {
      if (!option.usageHelp()
          && !option.versionHelp()
          && !option.longestName().equals("--config")) {
        options.put(plain(option.longestName()), option);
      }
    }
  }

  /**
   * The values of each network's options.
   *
   * @param only the one network to take, if the file lists several
   */
  static List<Map<OptionSpec, List<String>>> read(
      Path file, CommandSpec run, @Nullable String only) {
    ConfigFile config = new ConfigFile(file, run);
    ObjectNode root = config.parse();
    JsonNode networks = root.remove(NETWORKS);
    Map<OptionSpec, List<String>> shared = config.values(root);
    if (networks == null) {
      return List.of(shared);
    }
    config.check(
        networks.isObject() && !networks.isEmpty(),
        "networks must map each network's name to its keys");
    config.check(only == null || networks.has(only), "there is no network " + only);
    List<Map<OptionSpec, List<String>>> all = new ArrayList<>();
    for (Map.Entry<String, JsonNode> network : networks.properties()) {
      Map<OptionSpec, List<String>> values = new HashMap<>(shared);
      values.putAll(config.ofNetwork(network.getKey(), network.getValue()));
      if (only == null || only.equals(network.getKey())) {
        all.add(values);
      }
    }
    return all;
  }

  private ObjectNode parse() {
    try {
      JsonNode root =
          new YAMLMapper()
              .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
              .readTree(file.toFile());
      check(root.isObject(), "expected lines such as rpc: http://localhost:8545");
      return (ObjectNode) root;
    } catch (JsonProcessingException e) {
      // The parser's message quotes the line, which could hold a key.
      int line = e.getLocation() == null ? 1 : e.getLocation().getLineNr();
      throw new Usage(
          "%s is not YAML near line %d: check for tabs, uneven indents, a key given twice, and that it is UTF-8"
              .formatted(file, line));
    } catch (IOException e) {
      throw new Failure(
          "Cannot read " + file, "Check the path given to --config, and that the file is UTF-8", e);
    }
  }

  private Map<OptionSpec, List<String>> ofNetwork(String name, JsonNode keys) {
    check(keys.isObject(), "the network %s has no keys".formatted(name));
    Map<OptionSpec, List<String>> values = values(keys);
    CommandSpec ownOptions = requireNonNull(run.mixins().get("network"));
    for (OptionSpec option : values.keySet()) {
      check(
          ownOptions.findOption(option.longestName()) != null,
          "%s holds for all networks, so it belongs at the top"
              .formatted(option.longestName().substring(2)));
    }
    values.put(run.findOption("--network"), List.of(name));
    return values;
  }

  private Map<OptionSpec, List<String>> values(JsonNode keys) {
    Map<OptionSpec, List<String>> values = new HashMap<>();
    collect("", keys, values);
    return values;
  }

  private void collect(String prefix, JsonNode keys, Map<OptionSpec, List<String>> values) {
    for (Map.Entry<String, JsonNode> entry : keys.properties()) {
      String key = prefix + entry.getKey();
      JsonNode value = entry.getValue();
      if (value.isObject()) {
        collect(key + ".", value, values);
        continue;
      }
      OptionSpec option = option(key);
      List<JsonNode> items = value.isArray() ? ImmutableList.copyOf(value) : List.of(value);
      List<String> texts = items.stream().map(item -> text(key, option, item)).toList();
      check(values.put(option, texts) == null, key + " is given twice");
    }
  }

  private String text(String key, OptionSpec option, JsonNode value) {
    check(value.isValueNode() && !value.isNull(), key + " needs a value");
    boolean wantsText = option.auxiliaryTypes()[0] == String.class;
    // YAML takes 0x12 and 0012 for numbers, and their digits are lost.
    check(!wantsText || value.isTextual(), "put the value of %s in quotes".formatted(key));
    return option.type() == Path.class
        ? file.resolveSibling(value.asText()).toString()
        : value.asText();
  }

  private OptionSpec option(String key) {
    OptionSpec option = options.get(plain(key));
    if (option == null) {
      Map<String, String> names =
          new HashMap<>(Maps.transformValues(options, each -> each.longestName().substring(2)));
      names.put(NETWORKS, NETWORKS);
      String nearest =
          Collections.min(
              names.keySet(),
              Comparator.comparing(
                  name -> LevenshteinDistance.getDefaultInstance().apply(name, plain(key))));
      throw new Usage(
          "In %s: the key %s is not known, and the nearest is %s"
              .formatted(file, key, names.get(nearest)));
    }
    return option;
  }

  private void check(boolean holds, String message) {
    Usage.check(holds, "In %s: %s".formatted(file, message));
  }

  private static String plain(String name) {
    return name.replaceAll("[-_. ]", "").toLowerCase(Locale.ROOT);
  }
}
