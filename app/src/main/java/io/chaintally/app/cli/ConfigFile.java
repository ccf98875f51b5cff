package io.chaintally.app.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/**
 * A YAML file of run's options. A key is an option's name in any usual spelling: rpcRate or
 * rpc-rate, and stake.exitLag or exitLag under stake. Keys at the top hold for every network.
 */
final class ConfigFile {
  /** The label of an option that the file gives as a map. */
  static final String PAIR = "KEY=VALUE";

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
        if (option.paramLabel().equals(PAIR)) {
          options.put(plain(option.shortestName()), option);
          options.put(plain(option.shortestName()) + "s", option);
        }
      }
    }
  }

  /** The command once for each of the file's networks, with the file's values as further flags. */
  static <T> List<T> expand(Path file, CommandSpec command, @Nullable String only, Class<T> type)
      throws Exception {
    List<T> commands = new ArrayList<>();
    for (Map<OptionSpec, List<String>> values : read(file, command, only)) {
      commands.add(type.cast(parseAgain(file, command, values)));
    }
    return commands;
  }

  /**
   * For a command that has only some of run's options: those of the file that hold for all
   * networks.
   */
  static <T> T expandShared(Path file, CommandSpec command, Class<T> type) throws Exception {
    ConfigFile config = new ConfigFile(file, new CommandLine(new RunCommand()).getCommandSpec());
    ObjectNode root = config.parse();
    root.remove(NETWORKS);
    CommandSpec ofNetwork = requireNonNull(config.run.mixins().get("network"));
    return type.cast(
        parseAgain(
            file,
            command,
            Maps.filterKeys(
                config.values(root),
                option ->
                    command.findOption(option.longestName()) != null
                        && (option.longestName().equals("--network")
                            || ofNetwork.findOption(option.longestName()) == null))));
  }

  /** The values are secret as a rule, so a mistake is not quoted. */
  static Map<String, String> pairs(List<String> given, String option) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String pair : given) {
      int sign = pair.indexOf('=');
      Usage.check(sign > 0, option + " takes " + PAIR);
      pairs.put(pair.substring(0, sign).strip(), pair.substring(sign + 1).strip());
    }
    return pairs;
  }

  private static Object parseAgain(
      Path file, CommandSpec command, Map<OptionSpec, List<String>> values) throws Exception {
    ParseResult given = command.commandLine().getParseResult();
    int words = Splitter.on(' ').splitToList(command.qualifiedName()).size() - 1;
    List<String> arguments = new ArrayList<>();
    for (Map.Entry<OptionSpec, List<String>> entry : values.entrySet()) {
      String name = entry.getKey().longestName();
      if (!given.hasMatchedOption(name)
          && command.defaultValueProvider().defaultValue(entry.getKey()) == null) {
        entry.getValue().forEach(value -> arguments.add(name + "=" + value));
      }
    }
    arguments.addAll(given.originalArgs().subList(words, given.originalArgs().size()));
    Object fresh = CommandLine.defaultFactory().create(command.userObject().getClass());
    try {
      Main.configure(new CommandLine(fresh), command.defaultValueProvider())
          .parseArgs(arguments.toArray(String[]::new));
    } catch (ParameterException e) {
      throw new Usage("In %s: %s".formatted(file, e.getMessage()));
    }
    return fresh;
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
      OptionSpec named = options.get(plain(key));
      if (value.isObject() && named != null && named.paramLabel().equals(PAIR)) {
        check(values.put(named, flatten(key, "", value)) == null, key + " is given twice");
        continue;
      }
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

  private List<String> flatten(String key, String prefix, JsonNode map) {
    List<String> pairs = new ArrayList<>();
    for (Map.Entry<String, JsonNode> entry : map.properties()) {
      JsonNode value = entry.getValue();
      if (value.isObject()) {
        pairs.addAll(flatten(key, prefix + entry.getKey() + "/", value));
      } else {
        // YAML takes 0012 for a number, and its digits are lost.
        check(
            value.isTextual(),
            "put the value of %s under %s in quotes".formatted(entry.getKey(), key));
        pairs.add(prefix + entry.getKey() + "=" + value.asText());
      }
    }
    return pairs;
  }

  private String text(String key, OptionSpec option, JsonNode value) {
    check(value.isValueNode() && !value.isNull(), key + " needs a value");
    boolean wantsText = option.auxiliaryTypes()[0] == String.class;
    // YAML takes 0x12 and 0012 for numbers, and their digits are lost.
    check(!wantsText || value.isTextual(), "put the value of %s in quotes".formatted(key));
    return option.auxiliaryTypes()[0] == Path.class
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
