package io.chaintally.app.cli;

import static io.chaintally.app.cli.Usage.check;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Lists;
import io.chaintally.app.DataFolder;
import io.chaintally.app.Family;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.Moment;
import io.chaintally.chains.Scope;
import io.chaintally.chains.algorand.AlgorandFormat;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    description = "Compare indexed balances with the node's. Exits 1 on a difference.")
final class VerifyCommand extends AskCommand {
  private static final int HOLDERS_OF_ONE_TOKEN = 100;
  private static final int HOLDERS_OF_EACH_TOKEN = 20;
  private static final int TOKENS_IN_A_SAMPLE = 100;
  private static final int TOKENS_TO_CHOOSE_FROM = 10_000;
  private static final int STRETCHES = 5;

  @Parameters(
      arity = "0..1",
      paramLabel = "TOKEN",
      description = "Its id, or a symbol that only it has. Default: up to 100 tokens.")
  private @Nullable String token;

  @Option(names = "--token", paramLabel = "TOKEN", description = "The same, as an option.")
  private @Nullable String tokenOption;

  @Option(names = "--at", paramLabel = "HEIGHT", description = "A past block, or a date or time.")
  private @Nullable Moment at;

  @Option(
      names = "--sample",
      paramLabel = "N",
      description = "Holders of each token. Default: 100 with a token, else 20.")
  private @Nullable Integer sample;

  @Option(names = "--all", description = "Every listed holder, and with no token of every token.")
  private boolean all;

  @Option(
      names = "--rpc",
      paramLabel = "URL",
      description = "The node. Default: those that the data folder was last run with.")
  private List<String> urls = new ArrayList<>();

  @Option(
      names = "--rpc-cookie",
      paramLabel = "FILE",
      description = "The .cookie file of the node that --rpc names.")
  private List<String> cookies = new ArrayList<>();

  @Option(
      names = "--rpc-rate",
      paramLabel = "N",
      description = "At most N calls a second to the nodes.")
  private @Nullable Integer rpcRate;

  private final Random dice = new Random();

  @Override
  boolean suits(String chain) {
    return !chain.equals(AlgorandFormat.NAME);
  }

  @Override
  void ask() throws IOException {
    check(!all || sample == null, "Pass --sample or --all, not both");
    check(sample == null || sample > 0, "--sample must be at least 1");
    check(rpcRate == null || rpcRate > 0, "--rpc-rate must be at least 1");
    check(token == null || tokenOption == null || token.equals(tokenOption), "Name one token only");
    String named = token != null ? token : tokenOption;
    int size =
        requireNonNullElse(sample, named == null ? HOLDERS_OF_EACH_TOKEN : HOLDERS_OF_ONE_TOKEN);
    long height =
        get(Collections.singletonMap("at", at), "tokens", ChainFormat.NATIVE)
            .get("height")
            .asLong();
    JsonNode status = get(Map.of(), "status").get("data");
    // The token scopes skip blocks, but only final ones, which every node agrees on.
    boolean maybeSkipped =
        !status.get("scope").asText().equals(Scope.FULL.name())
            && height < status.path("finalHeight").asLong(-1);
    String hash = maybeSkipped ? null : hashAt(height);
    Comparison comparison;
    try (Witness node = witness(status.get("chain").asText(), height, hash)) {
      comparison = new Comparison(node, height, worded(height), node.hash());
      for (String id : named != null ? List.of(tokenId(named)) : chooseTokens()) {
        JsonNode info = get(Map.of("at", height), "tokens", id).get("data");
        long holders = info.get("knownHolders").asLong();
        comparison.add(
            info, all || holders <= size ? pages(info, height) : sample(info, height, size));
      }
    }
    if (hash != null && !hash.equals(hashAt(height))) {
      throw new Failure(
          "A reorganisation replaced block %d meanwhile".formatted(height),
          "Run it again, or pass a final height with --at");
    }
    Table table = table();
    if (comparison.differs() || table.format() != Table.Format.TABLE) {
      table.printList(comparison.toJson(), Comparison.COLUMNS, Map.of());
      table.out().flush();
    }
    comparison.remarks().forEach(this::note);
    note(comparison.conclude());
  }

  private Witness witness(String chain, long height, @Nullable String hash) {
    return switch (Family.named(chain).orElseThrow()) {
      case EVM -> new EvmWitness(summons(height, hash));
      case HATHOR -> new HathorWitness(summons(height, hash));
      case BITCOIN -> new BitcoinWitness(summons(height, hash), this::get);
      case COSMOS -> new CosmosWitness(summons(height, hash));
      case ALGORAND ->
          throw new Failure(
              "verify has nothing to compare on the Algorand network " + network(),
              "Its balances are the node's own, as sent with each block, and are not sums of transfers");
    };
  }

  private Witness.Summons summons(long height, @Nullable String hash) {
    List<Provider> nodes =
        Lists.transform(
            NodeCookies.assign(NodeHeaders.assign(urls, Map.of()), cookies),
            DataFolder.Node::provider);
    Path folder = dataFolder();
    if (nodes.isEmpty() && folder != null) {
      nodes = DataFolder.nodes(folder, network());
    }
    check(!nodes.isEmpty(), "Name the node to compare with: --rpc URL");
    return new Witness.Summons(nodes, rpcRate, height, hash);
  }

  private String hashAt(long height) {
    return get(Map.of(), "blocks", Long.toString(height)).at("/data/hash").asText();
  }

  /** Half of a sample are the most held, and the others are drawn by chance. */
  private List<String> chooseTokens() {
    JsonNode listed =
        list(all ? Integer.MAX_VALUE : TOKENS_TO_CHOOSE_FROM, new HashMap<>(), "tokens");
    List<String> ids = new ArrayList<>(listed.get("data").findValuesAsText("id"));
    if (all || ids.size() <= TOKENS_IN_A_SAMPLE) {
      return ids;
    }
    Collections.shuffle(ids.subList(TOKENS_IN_A_SAMPLE / 2, ids.size()), dice);
    return ids.subList(0, TOKENS_IN_A_SAMPLE);
  }

  /** The whole rich list, fetched as it is read. */
  private Iterator<Map<String, BigInteger>> pages(JsonNode info, long height) {
    String[] path = {"tokens", info.get("id").asText(), "holders"};
    return new AbstractIterator<>() {
      private @Nullable Map<String, Object> next =
          info.get("knownHolders").asLong() == 0 ? null : Map.of("at", height, "limit", PAGE);

      @Override
      protected @Nullable Map<String, BigInteger> computeNext() {
        if (next == null) {
          return endOfData();
        }
        JsonNode page = get(next, path);
        next =
            page.hasNonNull("next")
                ? Map.of("cursor", page.get("next").asText(), "limit", PAGE)
                : null;
        return balances(page);
      }
    };
  }

  /** The largest holders, and then a stretch from each fifth of the rest of the rich list. */
  private Iterator<Map<String, BigInteger>> sample(JsonNode info, long height, int size) {
    int largest = (size + 1) / 2;
    Map<String, BigInteger> held = stretch(info, height, 0, largest);
    long rest = info.get("knownHolders").asLong() - largest;
    int stretches = Math.min(STRETCHES, size - largest);
    for (int i = 0; i < stretches; i++) {
      long first = largest + rest * i / stretches;
      long end = largest + rest * (i + 1) / stretches;
      int length = (int) Math.min((size - held.size()) / (stretches - i), end - first);
      held.putAll(stretch(info, height, dice.nextLong(first, end - length + 1), length));
    }
    return List.of(held).iterator();
  }

  private Map<String, BigInteger> stretch(JsonNode info, long height, long from, int length) {
    Map<String, @Nullable Object> parameters = new HashMap<>(Map.of("at", height, "from", from));
    return balances(list(length, parameters, "tokens", info.get("id").asText(), "holders"));
  }

  private static Map<String, BigInteger> balances(JsonNode page) {
    Map<String, BigInteger> balances = new LinkedHashMap<>();
    for (JsonNode holder : page.get("data")) {
      balances.put(holder.get("address").asText(), new BigInteger(holder.get("balance").asText()));
    }
    return balances;
  }
}
