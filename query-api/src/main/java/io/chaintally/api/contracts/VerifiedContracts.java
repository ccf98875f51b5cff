package io.chaintally.api.contracts;

import io.chaintally.api.Budget;
import io.chaintally.api.Network;
import io.chaintally.api.Networks;
import io.chaintally.api.Problem;
import io.chaintally.api.explorer.Transactions;
import io.chaintally.contracts.ContractStore;
import io.chaintally.contracts.Deployment;
import io.chaintally.contracts.Rejection;
import io.chaintally.contracts.Spool;
import io.chaintally.contracts.Target;
import io.chaintally.contracts.Verification;
import io.chaintally.contracts.Verified;
import io.chaintally.contracts.Verifier;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What our routes and Etherscan's both do with contracts. All goes by the node's newest code. */
public final class VerifiedContracts {
  /**
   * The contract at an address.
   *
   * @param verified null unless a source matches the code that is there now
   */
  public record ContractInfo(
      String address, String codeHash, @Nullable Verified verified, @Nullable ProxyInfo proxy) {}

  /**
   * What a proxy's storage names.
   *
   * @param standard eip1967, eip1967-beacon or eip1822
   * @param verified the implementation's source
   */
  public record ProxyInfo(String standard, String implementation, @Nullable Verified verified) {}

  private final Networks networks;
  private final Verifier verifier;

  public VerifiedContracts(Networks networks, Verifier verifier) {
    this.networks = networks;
    this.verifier = verifier;
  }

  /** Null where there is no contract. */
  public @Nullable Deployment deployment(Network network, String address) {
    if (!network.format().name().equals("evm")) {
      throw Problem.unanswerable("Only an EVM network has verified contracts.");
    }
    if (network.node() == null) {
      throw Problem.unanswerable("This takes a node, and the API was started without --rpc.");
    }
    return asking(() -> Optional.ofNullable(ChainState.latest(network).deployment(address)))
        .orElse(null);
  }

  public @Nullable Verified verified(@Nullable Deployment code) {
    return code == null
        ? null
        : Budget.waitFor(() -> Optional.ofNullable(store().find(code))).orElse(null);
  }

  public ContractInfo describe(Network network, Deployment code) {
    ProxyInfo proxy =
        asking(() -> Optional.ofNullable(ChainState.latest(network).forwarding(code)))
            .map(
                to ->
                    new ProxyInfo(
                        to.standard(),
                        to.implementation(),
                        verified(deployment(network, to.implementation()))))
            .orElse(null);
    return new ContractInfo(code.address(), code.codeHash(), verified(code), proxy);
  }

  public Verification submit(Deployment code, Target target, Spool source) throws IOException {
    return verifier.submit(
        code,
        target,
        source,
        () -> Transactions.creationInput(networks.read(code.network()), code.address()));
  }

  public Verification verification(String id) {
    Verification verification = verifier.find(id);
    if (verification == null) {
      throw Problem.notFound(
          "No such verification is known. The process that took one remembers it for an hour.");
    }
    return verification;
  }

  public ContractStore store() {
    return verifier.store();
  }

  public static Problem problem(Rejection rejection) {
    HttpStatus status =
        switch (rejection.kind()) {
          case WRONG -> HttpStatus.BAD_REQUEST;
          case TOO_LARGE -> HttpStatus.CONTENT_TOO_LARGE;
          case ALREADY_VERIFIED -> HttpStatus.CONFLICT;
          case BUSY -> HttpStatus.SERVICE_UNAVAILABLE;
        };
    return new Problem(status, String.valueOf(rejection.getMessage()));
  }

  private static <T> T asking(Supplier<T> node) {
    try {
      return node.get();
    } catch (ChainState.Unread e) {
      throw Problem.unavailable(String.valueOf(e.getMessage()));
    }
  }
}
