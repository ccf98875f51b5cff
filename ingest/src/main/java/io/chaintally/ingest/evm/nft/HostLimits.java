package io.chaintally.ingest.evm.nft;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.base.Strings;
import com.google.common.primitives.Longs;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import java.time.Duration;
import java.time.Instant;
import okhttp3.HttpUrl;
import okhttp3.Response;

/** Paces the requests to each host. Subdomains count as one, since anyone can make up more. */
final class HostLimits {
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final Duration USUAL_REST = Duration.ofMinutes(1);
  private static final Duration LONGEST_REST = Duration.ofHours(1);

  private static final class Host {
    final RateLimiter rate;
    volatile Instant restsUntil = Instant.EPOCH;

    Host(RateLimiter rate) {
      this.rate = rate;
    }
  }

  private final LoadingCache<String, Host> hosts;

  HostLimits(int requestsPerSecond) {
    RateLimiterConfig config =
        RateLimiterConfig.custom()
            .limitForPeriod(requestsPerSecond)
            .limitRefreshPeriod(Duration.ofSeconds(1))
            .timeoutDuration(PATIENCE)
            .build();
    hosts =
        Caffeine.newBuilder()
            .maximumSize(10_000)
            .build(name -> new Host(RateLimiter.of(name, config)));
  }

  void awaitTurn(HttpUrl url) throws Miss {
    Host host = hostOf(url);
    if (host.restsUntil.isAfter(Instant.now())) {
      throw Miss.busy(Duration.between(Instant.now(), host.restsUntil));
    }
    if (!host.rate.acquirePermission()) {
      throw Miss.busy(PATIENCE);
    }
  }

  /** Leaves a host alone for as long as its 429 asks. */
  Miss rest(Response refusal) {
    Long seconds = Longs.tryParse(Strings.nullToEmpty(refusal.header("Retry-After")));
    long rest =
        Longs.constrainToRange(
            requireNonNullElse(seconds, USUAL_REST.toSeconds()), 1, LONGEST_REST.toSeconds());
    hostOf(refusal.request().url()).restsUntil = Instant.now().plusSeconds(rest);
    return Miss.busy(Duration.ofSeconds(rest));
  }

  private Host hostOf(HttpUrl url) {
    return hosts.get(requireNonNullElse(url.topPrivateDomain(), url.host()));
  }
}
