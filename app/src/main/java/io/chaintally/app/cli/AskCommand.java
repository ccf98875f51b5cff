package io.chaintally.app.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.chaintally.app.DataFolder;
import io.chaintally.app.demo.DemoChains;
import io.chaintally.files.Text;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command that asks an index and prints the answer. */
abstract class AskCommand implements Callable<Integer> {
  static final int PAGE = 1000;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description =
          "The data folder, running or not. Default: chaintally-data, else chaintally-demo.")
  private @Nullable Path data;

  @Option(
      names = "--api",
      paramLabel = "URL",
      description = "A running instance, in place of --data.")
  private @Nullable String api;

  @Option(
      names = "--network",
      paramLabel = "NAME",
      description = "Needed only if there are several.")
  private @Nullable String network;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), csv, json or jsonl.")
  private Table.Format format = Table.Format.TABLE;

  @Spec
  @SuppressWarnings("NullAway.Init")
  private CommandSpec spec;

  @SuppressWarnings("NullAway.Init")
  private Session session;

  abstract void ask() throws IOException;

  @Override
  public final Integer call() throws Exception {
    try (Session opened = api != null ? Session.toUrl(api) : Session.toFolder(folder())) {
      session = opened;
      ask();
    }
    return 0;
  }

  final Session session() {
    return session;
  }

  final Table table() {
    return new Table(spec.commandLine().getOut(), format);
  }

  final String network() {
    if (network == null) {
      Map<String, String> all = session.networks();
      Set<String> suited = Maps.filterValues(all, this::suits).keySet();
      network = sole(suited.isEmpty() ? all.keySet() : suited);
    }
    return network;
  }

  static String sole(Set<String> networks) {
    if (networks.isEmpty()) {
      throw new Failure("No network is indexed there yet", "Start one with `chaintally run`");
    }
    // The demo's first network sorts first, and nothing is at stake there.
    Usage.check(
        networks.size() == 1 || networks.contains(DemoChains.EVM),
        "There are the networks %s: name one with --network".formatted(networks));
    return networks.iterator().next();
  }

  /** Whether the command is for networks of this family, when none is named. */
  boolean suits(String chain) {
    return true;
  }

  /** A height with the word for what this network's heights count, as in "block 7". */
  final String worded(long height) {
    return get(Map.of(), "status").at("/data/heights/unit").asText() + " " + height;
  }

  /** A remark beside the answer, on standard error. */
  final void note(String text) {
    spec.commandLine().getErr().println(Text.harmless(text));
    spec.commandLine().getErr().flush();
  }

  final JsonNode get(Map<String, ? extends @Nullable Object> parameters, String... path) {
    return session.get(Lists.asList(network(), path), parameters);
  }

  /** The first page's answer, with up to {@code limit} rows from all pages as its data. */
  final JsonNode list(int limit, Map<String, @Nullable Object> parameters, String... path) {
    Usage.check(limit >= 1, "--limit must be at least 1");
    parameters.put("limit", Math.min(limit, PAGE));
    ObjectNode answer = (ObjectNode) get(parameters, path);
    ArrayNode rows = answer.withArray("data");
    while (rows.size() < limit && answer.hasNonNull("next")) {
      int size = Math.min(limit - rows.size(), PAGE);
      JsonNode page = get(Map.of("cursor", answer.get("next").asText(), "limit", size), path);
      rows.addAll((ArrayNode) page.get("data"));
      answer.set("next", page.get("next"));
    }
    return answer;
  }

  /** Takes a symbol for a token's id only if no other token has it, since anyone can copy one. */
  final String tokenId(String idOrSymbol) {
    if (idOrSymbol.matches("(?i)native|[0-9]+|(0x)?[0-9a-f]{40}.*|0x.{8,}")) {
      return idOrSymbol;
    }
    List<String> ids = new ArrayList<>();
    Map<String, @Nullable Object> search = new HashMap<>(Map.of("search", idOrSymbol));
    for (JsonNode token : list(Integer.MAX_VALUE, search, "tokens").get("data")) {
      String id = token.get("id").asText();
      if (id.equals(idOrSymbol)) {
        return id;
      }
      if (id.equalsIgnoreCase(idOrSymbol)
          || token.path("symbol").asText("").equalsIgnoreCase(idOrSymbol)) {
        ids.add(id);
      }
    }
    if (ids.size() != 1) {
      throw new Failure(
          "%s tokens have the symbol %s".formatted(ids.isEmpty() ? "No" : ids.size(), idOrSymbol),
          "Find the id with `chaintally tokens`, and pass that");
    }
    return ids.get(0);
  }

  /** Null when an instance is asked by its URL. */
  final @Nullable Path dataFolder() {
    return api != null ? null : folder();
  }

  static Path usualFolder(Consumer<String> note) {
    Path usual = Path.of(ServeCommand.DEFAULT_DATA);
    Path demo = Path.of(DemoCommand.DEFAULT_DATA);
    if (!DataFolder.holdsData(usual) && DataFolder.holdsData(demo)) {
      note.accept("Asking the demo's simulated chain in " + demo + ".");
      return demo;
    }
    return usual;
  }

  private Path folder() {
    if (data == null) {
      data = usualFolder(this::note);
    }
    return data;
  }
}
