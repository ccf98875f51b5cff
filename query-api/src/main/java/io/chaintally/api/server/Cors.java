package io.chaintally.api.server;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.eclipse.jetty.server.handler.CrossOriginHandler;

/** Lets pages of other sites read the answers, refusals included. */
final class Cors {
  private Cors() {}

  static CrossOriginHandler allowing(List<String> origins) {
    CrossOriginHandler cors = new CrossOriginHandler();
    cors.setAllowedOriginPatterns(
        ImmutableSet.copyOf(
            Lists.transform(origins, each -> each.equals("*") ? each : Pattern.quote(each))));
    cors.setAllowCredentials(false);
    cors.setAllowedMethods(Set.of("GET", "HEAD", "POST"));
    cors.setAllowedHeaders(
        Set.of("Content-Type", "Cache-Control", "If-None-Match", "Last-Event-ID"));
    cors.setExposedHeaders(Set.of("*"));
    cors.setPreflightMaxAge(Duration.ofHours(1));
    return cors;
  }
}
