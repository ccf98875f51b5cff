package io.chaintally.app.cli;

import io.chaintally.api.Feature;
import io.chaintally.api.server.ApiSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the API serves, and to whom. */
final class ApiOptions {
  @Option(
      names = "--disable",
      paramLabel = "FEATURE",
      split = ",",
      description =
          "Do not serve explorer, etherscan, events, export, prices, pages or docs. Repeats.")
  private List<Feature> disabled = new ArrayList<>();

  @Mixin private final AccessOptions access = new AccessOptions();
  @Mixin private final SiteOptions site = new SiteOptions();

  void checkUsage() {
    access.checkUsage();
    Usage.check(!disabled.contains(Feature.CORE), "--disable cannot switch the core off");
  }

  ApiSettings settings() {
    return new ApiSettings(Set.copyOf(disabled), access.access(), site.site());
  }
}
