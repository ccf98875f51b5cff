package io.chaintally.api.server;

import java.time.Duration;
import java.util.List;

/**
 * On what terms clients are served.
 *
 * @param trustedProxies addresses or ranges whose X-Forwarded-For is believed
 * @param origins the sites whose pages may read answers, or * for all
 * @param maxAge how long an answer may be used without asking again
 */
public record Access(
    Limits limits, List<String> trustedProxies, List<String> origins, Duration maxAge) {
  public static final Access DEFAULT = of(Limits.DEFAULT);

  /** For a server with one user, who would rather wait than be refused. */
  public static final Access PRIVATE =
      of(new Limits(null, 16, Limits.MAX_TIME, 4, Duration.ofDays(1), Limits.DEFAULT.listeners()));

  public static Access of(Limits limits) {
    return new Access(limits, List.of(), List.of(), Duration.ZERO);
  }
}
