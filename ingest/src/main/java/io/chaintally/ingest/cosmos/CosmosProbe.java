package io.chaintally.ingest.cosmos;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Sets;
import io.chaintally.chains.cosmos.CosmosNetwork;
import io.chaintally.ingest.Finding;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.NodeProbe;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.ingest.rpc.RpcError;
import io.chaintally.schemas.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Asks one CometBFT provider for each thing that indexing can use. */
public final class CosmosProbe implements NodeProbe {
  private final RpcClient rpc;
  private final CometNode node;
  private final CosmosSettings settings;

  public CosmosProbe(Provider provider, @Nullable Integer callsPerSecond, CosmosSettings settings) {
    this.settings = settings;
    rpc = new RpcClient(List.of(provider), callsPerSecond);
    node = new CometNode(rpc);
  }

  @Override
  public Contact contact() {
    node.connect();
    Stopwatch clock = Stopwatch.createStarted();
    CometNode.Status status = node.status();
    return new Contact(
        Map.of(CosmosNetwork.CHAIN_ID, status.chainId()),
        RpcError.printable("Chain %s on CometBFT %s".formatted(status.chainId(), status.version())),
        status.height(),
        clock.elapsed(),
        false);
  }

  @Override
  public List<Finding> abilities(long start, long next) {
    long head = node.status().height();
    List<Finding> findings = new ArrayList<>(List.of(results(Math.min(next, head))));
    if (next == start) {
      findings.add(opening(start));
      findings.add(coin());
    }
    String lack = Setup.whyNoHolders(rpc, head);
    findings.add(
        lack == null
            ? Finding.ok("audits", "It lists holders at its newest block.")
            : Finding.warn(
                "audits",
                "Limited: %s. A change without an event may go unnoticed.".formatted(lack)));
    for (String contract : Sets.difference(settings.cw20(), answering(head))) {
      findings.add(
          Finding.warn(
              contract, "It does not answer token_info as a CW20 contract does. Check --cw20."));
    }

    return findings;
  }

  @Override
  public void close() {
    rpc.close();
  }

  private Set<String> answering(long height) {
    try {
      return new ChainState(rpc).supplies(height, List.copyOf(settings.cw20())).keySet();
    } catch (NoState e) {
      return Set.of();
    }
  }

  private Finding results(long height) {
    try {
      node.results(node.blocks(height, 1, null));
      return Finding.ok("block results", "It has those of block %d.".formatted(height));
    } catch (NodeException | Failure e) {
      return Finding.warn(
          "block results",
          "It lacks those of block %d, so another provider must have them. A node keeps them with discard_abci_responses = false."
              .formatted(height));
    }
  }

  private Finding opening(long start) {
    String subject = "opening balances";
    if (settings.genesis() != null) {
      return Finding.ok(subject, "They come from the genesis file.");
    }
    String lack = Setup.whyNoHolders(rpc, start);
    if (lack == null) {
      return Finding.ok(subject, "It lists each denom's holders at block %d.".formatted(start));
    }
    NodeBlock first = node.find(start);
    return first != null && first.parentHash.isEmpty()
        ? Finding.ok(subject, "They come from its genesis, or else need --genesis.")
        : Finding.warn(
            subject,
            "Not listed: %s. Unless another provider lists them, every denom stays partial."
                .formatted(lack));
  }

  private Finding coin() {
    String denom =
        settings.nativeDenom() != null ? settings.nativeDenom() : Setup.stakingDenom(rpc);
    return denom.isEmpty()
        ? Finding.warn(
            "native denom",
            "It names no staking denom. Say what native stands for with --native-denom.")
        : Finding.ok("native denom", "native stands for %s.".formatted(RpcError.printable(denom)));
  }
}
