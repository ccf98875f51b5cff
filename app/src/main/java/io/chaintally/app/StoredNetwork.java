package io.chaintally.app;

import static java.util.Objects.requireNonNull;

import io.chaintally.api.Network;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.Scope;
import io.chaintally.chains.algorand.AlgorandFormat;
import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.sink.StakeSettings;
import io.chaintally.topology.BlockDecoder;
import io.chaintally.topology.algorand.AlgorandDecoder;
import io.chaintally.topology.evm.EvmDecoder;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a network is set up with, as its database keeps it.
 *
 * @param stake null for a chain that has none
 * @param source what ingest fixed at the first block, such as the chain's id
 */
public record StoredNetwork(
    String chain, int shards, @Nullable StakeRules stake, Map<String, String> source) {
  public StoredNetwork {
    source = new TreeMap<>(source);
  }

  public StoredNetwork withStake(@Nullable StakeRules rules) {
    return new StoredNetwork(chain, shards, rules, source);
  }

  StoredNetwork withSource(Map<String, String> settings) {
    return new StoredNetwork(chain, shards, stake, settings);
  }

  public Scope scope() {
    return Scope.storedIn(source);
  }

  public @Nullable StakeSettings stakeTables() {
    return stake == null ? null : stake.tables();
  }

  BlockDecoder.Factory decoders() {
    return chain.equals(EvmFormat.NAME)
        ? EvmDecoder::new
        : memory -> new AlgorandDecoder(memory, requireNonNull(stake).exitLag());
  }

  public Network served(String name, Network.@Nullable Node node) {
    ChainFormat format = chain.equals(EvmFormat.NAME) ? new EvmFormat() : new AlgorandFormat();
    return new Network(name, format, stake != null, scope(), node);
  }
}
