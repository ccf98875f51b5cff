package io.chaintally.api.contracts;

import static java.util.Objects.requireNonNullElse;

import io.chaintally.api.Budget;
import io.chaintally.api.Network;
import io.chaintally.chains.Event;
import io.chaintally.contracts.Abi;
import io.chaintally.contracts.ContractStore;
import io.chaintally.contracts.Deployment;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decodes one request's calls and logs, each with the ABI of the code that ran at its block. */
public final class Decoder {
  /**
   * A call or a log in words.
   *
   * @param abiOf the contract whose ABI was used: itself, or a proxy's implementation
   * @param isOfItsBlock false if the node no longer has that block's state, so that the newest was
   *     used
   */
  public record Decoded(
      String name,
      String signature,
      List<Event.Argument> arguments,
      String abiOf,
      boolean isOfItsBlock) {}

  /**
   * What came of decoding.
   *
   * @param reason why nothing did
   */
  public record Decoding(@Nullable Decoded decoded, @Nullable String reason) {
    static Decoding none(String reason) {
      return new Decoding(null, reason);
    }
  }

  private static final Decoding UNKNOWN = Decoding.none("No verified ABI fits it.");

  private record Site(ChainState state, String address) {}

  private final Network network;
  private final ContractStore store;
  private final boolean hasAbis;
  private final Map<Site, Optional<Deployment>> deployments = new HashMap<>();
  private final Map<Site, Optional<String>> implementations = new HashMap<>();
  private final Map<Deployment, Optional<Abi>> abis = new HashMap<>();
  private final Set<Long> pruned = new HashSet<>();
  private @Nullable Decoding nodeFailure;

  Decoder(Network network, ContractStore store) {
    this.network = network;
    this.store = store;
    hasAbis = Budget.waitFor(() -> store.hasAny(network.name()));
  }

  Decoding decode(String address, long height, Function<Abi, @Nullable Event> reading) {
    if (!hasAbis || nodeFailure != null) {
      return requireNonNullElse(nodeFailure, UNKNOWN);
    }
    if (!pruned.contains(height)) {
      try {
        ChainState before = ChainState.at(network, Math.max(0, height - 1));
        return between(before, ChainState.at(network, height), address, reading);
      } catch (ChainState.Unread e) {
        pruned.add(height);
      }
    }
    try {
      return between(ChainState.latest(network), ChainState.latest(network), address, reading);
    } catch (ChainState.Unread e) {
      nodeFailure = Decoding.none(String.valueOf(e.getMessage()));
      return nodeFailure;
    }
  }

  private Decoding between(
      ChainState before, ChainState after, String address, Function<Abi, @Nullable Event> reading) {
    Decoded own = with(after, address, reading);
    if (own != null) {
      return new Decoding(own, null);
    }
    String implementation = implementation(new Site(after, address));
    if (implementation == null) {
      return UNKNOWN;
    }
    Decoded later = with(after, implementation, reading);
    // A node has no state within a block, so in that of an upgrade either may have run.
    String replaced = implementation(new Site(before, address));
    Decoded earlier = replaced == null ? null : with(before, replaced, reading);
    if (later != null && earlier != null && !later.arguments().equals(earlier.arguments())) {
      return Decoding.none("The proxy was upgraded in this block, and its two ABIs disagree.");
    }
    return later == null && earlier == null
        ? UNKNOWN
        : new Decoding(later == null ? earlier : later, null);
  }

  private @Nullable Decoded with(
      ChainState state, String address, Function<Abi, @Nullable Event> reading) {
    boolean isOfItsBlock = !state.equals(ChainState.latest(network));
    return deployment(new Site(state, address))
        .flatMap(code -> abis.computeIfAbsent(code, this::abi))
        .map(reading)
        .map(
            event ->
                new Decoded(
                    event.name(), event.signature(), event.arguments(), address, isOfItsBlock))
        .orElse(null);
  }

  private Optional<Abi> abi(Deployment code) {
    return Budget.waitFor(() -> Optional.ofNullable(store.find(code)))
        .map(verified -> new Abi(verified.abi()));
  }

  private Optional<Deployment> deployment(Site site) {
    return deployments.computeIfAbsent(
        site, key -> Optional.ofNullable(site.state().deployment(site.address())));
  }

  private @Nullable String implementation(Site site) {
    return implementations
        .computeIfAbsent(
            site,
            key ->
                deployment(site)
                    .map(site.state()::forwarding)
                    .map(ChainState.Forwarding::implementation))
        .orElse(null);
  }
}
