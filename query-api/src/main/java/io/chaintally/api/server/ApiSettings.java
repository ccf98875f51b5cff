package io.chaintally.api.server;

import io.chaintally.api.Feature;
import io.chaintally.api.RosterRoutes;
import io.chaintally.api.pages.Site;
import io.chaintally.contracts.Verifier;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an operator chooses about the API.
 *
 * @param disabled features whose routes are not served
 * @param roster null without a key
 * @param verifier null without compilers
 */
public record ApiSettings(
    Set<Feature> disabled,
    Access access,
    Site site,
    @Nullable RosterRoutes roster,
    @Nullable Verifier verifier) {
  public static final ApiSettings DEFAULT = new ApiSettings(Set.of(), Access.DEFAULT, Site.DEFAULT);

  public ApiSettings(Set<Feature> disabled, Access access, Site site) {
    this(disabled, access, site, null, null);
  }

  public boolean has(Feature feature) {
    return !disabled.contains(feature);
  }

  public ApiSettings without(Set<Feature> features) {
    return new ApiSettings(features, access, site, roster, verifier);
  }

  public ApiSettings with(Access other) {
    return new ApiSettings(disabled, other, site, roster, verifier);
  }

  public ApiSettings with(RosterRoutes keyed) {
    return new ApiSettings(disabled, access, site, keyed, verifier);
  }

  public ApiSettings with(Verifier other) {
    return new ApiSettings(disabled, access, site, roster, other);
  }
}
