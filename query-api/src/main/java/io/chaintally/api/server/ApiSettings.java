package io.chaintally.api.server;

import io.chaintally.api.Feature;
import java.util.Set;

/**
 * What an operator chooses about the API.
 *
 * @param disabled features whose routes are not served
 */
public record ApiSettings(Set<Feature> disabled, Access access) {
  public static final ApiSettings DEFAULT = new ApiSettings(Set.of(), Access.DEFAULT);

  public boolean has(Feature feature) {
    return !disabled.contains(feature);
  }

  public ApiSettings without(Set<Feature> features) {
    return new ApiSettings(features, access);
  }

  public ApiSettings with(Access other) {
    return new ApiSettings(disabled, other);
  }
}
