package io.chaintally.points.programme;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import io.chaintally.files.Text;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A part of a YAML file. Values stay text until they are asked for, since YAML itself would take an
 * address for a number and 0.1 for a binary fraction.
 */
record Yaml(Path file, Node node) {
  static Yaml read(Path file) {
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    try (InputStream bytes = Files.newInputStream(file)) {
      Node root = new org.yaml.snakeyaml.Yaml(options).compose(Text.reader(bytes));
      if (root == null) {
        throw new Failure(file + " is empty", "Give it a name, a start and assets");
      }
      return new Yaml(file, root);
    } catch (MarkedYAMLException e) {
      // Its whole message quotes the line, which could hold a key.
      throw failure(
          file,
          e.getProblemMark(),
          "this is not YAML (%s)".formatted(String.valueOf(e.getProblem()).strip()),
          "Check for tabs, uneven indents, and a missing space after a colon");
    } catch (YAMLException e) {
      throw new Failure(
          "%s cannot be read as YAML (%s)".formatted(file, e.getMessage()),
          "Save it as text in UTF-8, and move long lists to CSV files",
          e);
    } catch (IOException e) {
      throw new Failure("Cannot read " + file, "Check the path and its rights", e);
    }
  }

  boolean isMapping() {
    return node instanceof MappingNode;
  }

  boolean isBlank() {
    return node.getTag().equals(Tag.NULL)
        || (node instanceof ScalarNode scalar && scalar.getValue().isBlank());
  }

  /** One value counts as a list of one. */
  List<Yaml> items() {
    List<Node> nodes = node instanceof SequenceNode list ? list.getValue() : List.of(node);
    return nodes.stream()
        .map(each -> new Yaml(file, each))
        .filter(each -> !each.isBlank())
        .toList();
  }

  String text(String what) {
    if (isBlank() || !(node instanceof ScalarNode scalar)) {
      throw failure(what + " needs one value", "Write it on the same line");
    }
    String text = CharMatcher.whitespace().trimFrom(scalar.getValue());
    if (text.indexOf('\ufffd') >= 0) {
      throw failure(what + " is not UTF-8", "Save the file in UTF-8");
    }
    return text;
  }

  <T> T parsed(String what, Function<String, T> parser) {
    String text = text(what);
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw failure(
          "%s is \"%s\", but %s".formatted(what, Text.shortened(text), e.getMessage()),
          "Correct it");
    }
  }

  /** With any keys, as they are written. */
  Map<String, Yaml> pairs(String what) {
    return pairs(what, (key, unused) -> key);
  }

  /** With only these keys, in any usual spelling: staleAfter, stale_after or stale-after. */
  YamlFields fields(String what, String... keys) {
    Map<String, String> known = Maps.uniqueIndex(List.of(keys), Yaml::plain);
    return new YamlFields(this, what, pairs(what, (key, place) -> place.among(known, key)));
  }

  Location location(String what) {
    return new Location(file.resolveSibling(""), text(what));
  }

  Failure failure(String cause, String remedy) {
    return failure(file, node.getStartMark(), cause, remedy);
  }

  private Map<String, Yaml> pairs(String what, BiFunction<String, Yaml, String> naming) {
    if (!(node instanceof MappingNode mapping)) {
      throw failure(what + " needs keys and values", "Write each as key: value, on its own line");
    }
    Map<String, Yaml> pairs = new LinkedHashMap<>();
    for (NodeTuple pair : mapping.getValue()) {
      Yaml key = new Yaml(file, pair.getKeyNode());
      String name = naming.apply(key.text("a key"), key);
      if (pairs.put(name, new Yaml(file, pair.getValueNode())) != null) {
        throw key.failure(name + " is given twice", "Remove one, or start a new item with a dash");
      }
    }
    return pairs;
  }

  private String among(Map<String, String> known, String key) {
    String name = known.get(plain(key));
    if (name != null) {
      return name;
    }
    String nearest =
        Collections.min(
            known.values(),
            Comparator.comparing(
                each -> LevenshteinDistance.getDefaultInstance().apply(plain(each), plain(key))));
    throw failure(
        "the key %s is not known here, and the nearest is %s"
            .formatted(Text.shortened(key), nearest),
        "Use one of " + String.join(", ", known.values()));
  }

  private static String plain(String key) {
    return key.replaceAll("[-_ ]", "").toLowerCase(Locale.ROOT);
  }

  private static Failure failure(Path file, Mark place, String cause, String remedy) {
    return new Failure("%s, line %d: %s".formatted(file, place.getLine() + 1, cause), remedy);
  }
}
