package io.chaintally.api.server;

import io.chaintally.api.Feature;
import java.util.Set;

/**
 * What an operator chooses about the API.
 *
 * @param disabled features whose routes are not served
 */
public record ApiSettings(Set<Feature> disabled) {
  public static final ApiSettings DEFAULT = new ApiSettings(Set.of());

  public boolean has(Feature feature) {
    return !disabled.contains(feature);
  }
}
