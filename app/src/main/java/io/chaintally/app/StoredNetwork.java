package io.chaintally.app;

import io.chaintally.api.Network;
import io.chaintally.chains.Scope;
import io.chaintally.schemas.Failure;
import io.chaintally.sink.StakeSettings;
import io.chaintally.topology.BlockDecoder;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a network is set up with, as its database keeps it.
 *
 * @param stake null for a chain that has none
 * @param source what ingest fixed at the first block, such as the chain's id
 * @param availability whether its ingest was last started with an ev-node
 */
public record StoredNetwork(
    String chain,
    int shards,
    @Nullable StakeRules stake,
    Map<String, String> source,
    boolean availability) {
  public StoredNetwork {
    source = new TreeMap<>(source);
  }

  public StoredNetwork(
      String chain, int shards, @Nullable StakeRules stake, Map<String, String> source) {
    this(chain, shards, stake, source, false);
  }

  StoredNetwork withAvailability(boolean tracked) {
    return new StoredNetwork(chain, shards, stake, source, tracked);
  }

  public StoredNetwork withStake(@Nullable StakeRules rules) {
    return new StoredNetwork(chain, shards, rules, source, availability);
  }

  StoredNetwork withSource(Map<String, String> settings) {
    return new StoredNetwork(chain, shards, stake, settings, availability);
  }

  public Scope scope() {
    return Scope.storedIn(source);
  }

  public @Nullable StakeSettings stakeTables() {
    return stake == null ? null : stake.tables();
  }

  public Family family() {
    return Family.named(chain)
        .orElseThrow(
            () ->
                new Failure(
                    "A network is of the chain family %s, which this version does not know"
                        .formatted(chain),
                    "Upgrade Chaintally"));
  }

  BlockDecoder.Factory decoders() {
    return family().decoders(this);
  }

  public Network served(String name, Network.@Nullable Node node) {
    return new Network(
        name, family().format(this), stake != null, scope(), node, availability, null);
  }
}
