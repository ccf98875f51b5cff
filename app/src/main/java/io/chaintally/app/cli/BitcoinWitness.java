package io.chaintally.app.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.chaintally.chains.bitcoin.Coin;
import io.chaintally.chains.bitcoin.Owners;
import io.chaintally.ingest.bitcoin.NodeBalances;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A Core-style node's scantxoutset and gettxoutsetinfo, or Esplora's sums for each script. */
final class BitcoinWitness implements Witness {
  /** Of the blocks that paid one owner, this many are searched for its scripts. */
  private static final int MAX_BLOCKS = 50;

  /** Asks the API about the network. */
  interface Index {
    JsonNode get(Map<String, Object> parameters, String... path);
  }

  private final Summons summons;
  private final Index index;
  private final Owners owners;
  private final NodeBalances node;

  BitcoinWitness(Summons summons, Index index) {
    this.summons = summons;
    this.index = index;
    JsonNode parameters = index.get(Map.of(), "status").at("/data/parameters");
    Coin coin =
        requireNonNull(
            Coin.storedIn(
                parameters
                    .propertyStream()
                    .collect(
                        Collectors.toMap(Map.Entry::getKey, each -> each.getValue().asText()))));
    owners = new Owners(coin);
    node =
        Witness.ask(
            () ->
                new NodeBalances(
                    summons.nodes(), summons.rpcRate(), coin, summons.height(), hash()));
  }

  @Override
  public String hash() {
    return requireNonNull(summons.hash());
  }

  @Override
  public Map<String, BigInteger> balances(JsonNode token, Collection<String> addresses) {
    return ask(addresses, List.of());
  }

  /**
   * A node is asked by script, and an owner does not tell the script of a bare key or of what has
   * no address. So where too little is found, the blocks that paid the owner are searched.
   */
  @Override
  public Map<String, BigInteger> balancesBeside(JsonNode token, Map<String, BigInteger> indexed) {
    Map<String, BigInteger> found = balances(token, indexed.keySet());
    Set<String> open =
        Set.copyOf(
            Sets.filter(
                indexed.keySet(),
                owner ->
                    !Objects.equals(indexed.get(owner), found.get(owner))
                        && owners.hasOtherScripts(owner)));
    if (open.isEmpty()) {
      return found;
    }
    Set<Long> heights = new TreeSet<>();
    Set<String> searchedInPart = new HashSet<>();
    for (String owner : open) {
      JsonNode page =
          index.get(
              Map.of("last", summons.height(), "limit", AskCommand.PAGE),
              "addresses",
              owner,
              "transfers");
      List<Long> paid =
          page.get("data")
              .valueStream()
              .filter(each -> each.hasNonNull("to"))
              .map(each -> each.get("height").asLong())
              .distinct()
              .toList();
      Iterables.addAll(heights, Iterables.limit(paid, MAX_BLOCKS));
      if (paid.size() > MAX_BLOCKS || page.hasNonNull("next")) {
        searchedInPart.add(owner);
      }
    }
    List<byte[]> scripts =
        heights.stream()
            .flatMap(height -> Witness.ask(() -> node.scriptsIn(height, open)).stream())
            .toList();
    found.putAll(ask(open, scripts));
    searchedInPart.stream()
        .filter(
            owner ->
                requireNonNull(found.get(owner)).compareTo(requireNonNull(indexed.get(owner))) < 0)
        .forEach(found::remove);
    return found;
  }

  @Override
  public String leftOut() {
    return "balances that may be in scripts of older blocks, which the node must be asked by";
  }

  @Override
  public @Nullable Supply supply(JsonNode token) {
    return Witness.ask(() -> Optional.ofNullable(node.supply()))
        .map(total -> new Supply(total, BigInteger.ZERO))
        .orElse(null);
  }

  @Override
  public void close() {
    node.close();
  }

  private Map<String, BigInteger> ask(Collection<String> addresses, List<byte[]> more) {
    List<byte[]> scripts = new ArrayList<>(more);
    addresses.stream().map(owners::script).filter(Objects::nonNull).forEach(scripts::add);
    Map<String, BigInteger> sums = Witness.ask(() -> node.balances(scripts));
    return new HashMap<>(Maps.toMap(addresses, owner -> sums.getOrDefault(owner, BigInteger.ZERO)));
  }
}
