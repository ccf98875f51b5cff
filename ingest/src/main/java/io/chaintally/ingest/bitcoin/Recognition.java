package io.chaintally.ingest.bitcoin;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.chaintally.chains.bitcoin.Coin;
import io.chaintally.chains.bitcoin.KnownCoin;
import io.chaintally.ingest.rpc.RefusedException;
import io.chaintally.schemas.Failure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which chain the nodes serve, and which coin a network is fixed to at its first block. */
final class Recognition {
  private static final String FIRST = KnownChain.key(0);
  private static final String ZCASH =
      "00040fe8ec8471911baa1db1266ea15dd06b4a8a5c453883c000b031973dce08";
  private static final String NEW_FOLDER = "index into a new --data folder";
  private static final String PARAMETERS =
      "describe it with --coin-symbol, --p2pkh-version and --p2sh-version";

  private Recognition() {}

  /** What tells one provider's chain from another's: the landmarks that it has reached. */
  static Map<String, String> identityOf(Nodes one) {
    String first = firstHash(one);
    Map<String, String> identity = new TreeMap<>(Map.of(FIRST, first));
    List<Integer> splits =
        KnownChain.startingWith(first).stream()
            .flatMap(chain -> chain.landmarks().keySet().stream())
            .filter(height -> height > 0)
            .distinct()
            .toList();
    long head = splits.isEmpty() ? 0 : one.header(one.bestHash()).height();
    for (int height : splits) {
      String hash = height <= head ? one.hashAt(height) : null;
      if (hash != null) {
        identity.put(KnownChain.key(height), hash);
      }
    }
    return identity;
  }

  /** Leaves out the providers of other chains, and returns the identity of the rest. */
  static Map<String, String> adopt(Nodes nodes, Map<String, String> stored) {
    Map<String, String> identity = nodes.client().identities().adopt(stored);
    if (!Maps.difference(identity, stored).entriesDiffering().isEmpty()) {
      throw new Failure(
          "The node serves another chain than the one that was indexed, "
              + requireNonNull(Coin.storedIn(stored)).name(),
          "Pass a node of the stored chain, or " + NEW_FOLDER);
    }
    return identity;
  }

  /** The settings of a new network: its coin, and the blocks by which its nodes are known. */
  static Map<String, String> establish(
      Nodes nodes, Map<String, String> identity, BitcoinSettings wanted) {
    String first = requireNonNull(identity.get(FIRST));
    if (first.equals(ZCASH)) {
      throw new Failure(
          "The node serves Zcash, whose blocks have another format and move shielded value",
          "Pass a node of a chain with Bitcoin's blocks");
    }
    List<KnownChain> related = KnownChain.startingWith(first);
    KnownChain chain =
        wanted.named() == null
            ? recognise(nodes, identity).orElse(null)
            : named(wanted.named(), related, identity);
    KnownCoin base = chain == null ? wanted.named() : chain.coin();
    Map<String, String> settings = new TreeMap<>(identity);
    if (chain != null) {
      settings.putAll(chain.identity());
    }
    if (base != null) {
      settings.putAll(base.coin().toSettings());
    }
    settings.putAll(wanted.parameters());
    if (!settings.keySet().containsAll(List.of("coinSymbol", "p2pkh", "p2sh"))) {
      throw unknown(related.stream().filter(each -> each.fits(identity)).toList(), first);
    }
    if (Objects.equals(settings.get("p2pkh"), settings.get("p2sh"))) {
      throw new Failure(
          "Addresses for keys and for scripts would be the same", "Pass two different versions");
    }
    settings.putIfAbsent("coinName", requireNonNull(settings.get("coinSymbol")));
    return settings;
  }

  static void requireSameCoin(Map<String, String> stored, BitcoinSettings wanted) {
    Map<String, String> given =
        new HashMap<>(wanted.named() == null ? Map.of() : wanted.named().coin().toSettings());
    given.putAll(wanted.parameters());
    if (!stored.entrySet().containsAll(given.entrySet())) {
      throw new Failure(
          "This network was indexed as %s, with other parameters"
              .formatted(requireNonNull(Coin.storedIn(stored)).name()),
          "Leave out --coin and the options that describe one to resume, or " + NEW_FOLDER);
    }
  }

  /** By its blocks, or where they cannot tell, by the node's program. */
  static Optional<KnownChain> recognise(Nodes nodes, Map<String, String> identity) {
    List<KnownChain> fitting =
        KnownChain.startingWith(requireNonNull(identity.get(FIRST))).stream()
            .filter(chain -> chain.fits(identity))
            .toList();
    if (fitting.size() == 1 && fitting.get(0).isProvenBy(identity)) {
      return Optional.of(fitting.get(0));
    }
    String program = fitting.isEmpty() ? "" : nodes.program();
    return fitting.stream().filter(chain -> chain.isFollowedBy(program)).findFirst();
  }

  /** Null for a chain of the user's own that has this coin's addresses. */
  private static @Nullable KnownChain named(
      KnownCoin coin, List<KnownChain> related, Map<String, String> identity) {
    Optional<KnownChain> chain =
        related.stream().filter(each -> each.coin() == coin && each.fits(identity)).findFirst();
    if (chain.isEmpty() && !related.isEmpty()) {
      throw new Failure(
          "The node's blocks are not those of " + coin,
          "Correct --rpc, leave out --coin, or " + PARAMETERS);
    }
    return chain.orElse(null);
  }

  private static Failure unknown(List<KnownChain> fitting, String first) {
    return fitting.isEmpty()
        ? new Failure(
            "The node's chain is none that Chaintally knows (its block 0 is %s)".formatted(first),
            "Pass --coin with one of %s if it has their addresses, or %s"
                .formatted(List.of(KnownCoin.values()), PARAMETERS))
        : new Failure(
            "The node's blocks do not tell yet which of the chains with this history it follows",
            "Pass %s, or %s"
                .formatted(
                    fitting.stream()
                        .map(chain -> "--coin " + chain.coin())
                        .collect(Collectors.joining(" or ")),
                    PARAMETERS));
  }

  private static String firstHash(Nodes one) {
    try {
      return one.askHashes(0, 1)
          .get(0)
          .require("the hash of block 0, as a node of the Bitcoin family has it");
    } catch (RefusedException e) {
      throw new Failure(
          String.valueOf(e.getMessage()),
          "For a Core-style node, put USER:PASSWORD@ in its URL or pass --rpc-cookie. For Esplora, pass the URL of its API, which often ends in /api",
          e);
    }
  }
}
