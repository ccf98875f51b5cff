package io.chaintally.api.server;

import io.chaintally.api.Feature;
import io.chaintally.api.pages.Site;
import java.util.Set;

/**
 * What an operator chooses about the API.
 *
 * @param disabled features whose routes are not served
 */
public record ApiSettings(Set<Feature> disabled, Access access, Site site) {
  public static final ApiSettings DEFAULT = new ApiSettings(Set.of(), Access.DEFAULT, Site.DEFAULT);

  public boolean has(Feature feature) {
    return !disabled.contains(feature);
  }

  public ApiSettings without(Set<Feature> features) {
    return new ApiSettings(features, access, site);
  }

  public ApiSettings with(Access other) {
    return new ApiSettings(disabled, other, site);
  }
}
