package io.chaintally.app.cli;

import io.chaintally.api.Feature;
import io.chaintally.api.RosterRoutes;
import io.chaintally.api.SecretKey;
import io.chaintally.api.server.ApiSettings;
import io.chaintally.app.Instance;
import io.chaintally.contracts.Verifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the API serves, and to whom. */
final class ApiOptions {
  @Option(
      names = "--disable",
      paramLabel = "FEATURE",
      split = ",",
      description =
          "Do not serve explorer, etherscan, events, export, prices, faucet, pages or docs. Repeats.")
  private List<Feature> disabled = new ArrayList<>();

  @Option(
      names = "--roster-key",
      paramLabel = "KEY",
      description =
          "Take KYC and referrals by HTTP from those who send this key. Safer in CHAINTALLY_ROSTER_KEY.")
  private @Nullable String rosterKey;

  @Mixin private final AccessOptions access = new AccessOptions();
  @Mixin private final ContractOptions contracts = new ContractOptions();
  @Mixin private final SiteOptions site = new SiteOptions();

  void checkUsage() {
    access.checkUsage();
    contracts.checkUsage();
    Usage.check(!disabled.contains(Feature.CORE), "--disable cannot switch the core off");
    Usage.check(
        rosterKey == null || rosterKey.matches("\\p{Graph}{16,}"),
        "--roster-key takes at least 16 ASCII characters, and no spaces");
  }

  /** With the roster's routes, if there is a key, and a verifier, if there are compilers. */
  ApiSettings settings(Instance instance, List<Path> programmes) {
    Verifier verifier = contracts.verifier(instance);
    ApiSettings settings = verifier == null ? settings() : settings().with(verifier);
    if (rosterKey == null) {
      return settings;
    }
    Usage.check(!programmes.isEmpty(), "--roster-key needs --points, to know the programmes");
    return settings.with(new RosterRoutes(new SecretKey(rosterKey), instance.rosters(programmes)));
  }

  ApiSettings settings() {
    return new ApiSettings(Set.copyOf(disabled), access.access(), site.site());
  }
}
