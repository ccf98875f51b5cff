package io.chaintally.ingest.rpc;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The right to send one request to one provider, and the booking of how it went. */
final class Lease {
  private final Member member;
  private final int calls;
  private final int inFlight;
  private final boolean retry;
  private final Duration patience;
  private @Nullable Double millis;

  Lease(Member member, int calls, int inFlight, boolean retry, Duration patience) {
    this.retry = retry;
    this.member = member;
    this.calls = calls;
    this.inFlight = inFlight;
    this.patience = patience;
  }

  Member member() {
    return member;
  }

  Provider provider() {
    return member.provider();
  }

  /** The most calls that the request may hold. */
  int calls() {
    return calls;
  }

  boolean isRetry() {
    return retry;
  }

  /** How long the provider may be silent. */
  Duration patience() {
    return patience;
  }

  /** For a request whose duration says nothing about the provider, and is not booked. */
  Lease waiting(Duration longest) {
    return new Lease(member, calls, inFlight, retry, longest);
  }

  /** The time to the first byte, since reading the rest is mostly our own work. */
  void noteLatency(Duration waited) {
    millis = waited.toNanos() / 1e6;
  }

  /** The provider replied. The breaker is for those that do not, whatever replies are worth. */
  void replied() {
    if (millis != null) {
      member.noteLatency(millis);
    }
    member.breaker().onSuccess(0, TimeUnit.MILLISECONDS);
  }

  void served() {
    member.credit();
    member.rest().noteServed();
    if (millis != null) {
      member.limits().coped(calls, inFlight, millis);
    }
  }

  void failed(ProviderException failure) {
    ProviderException.Kind kind = failure.kind();
    String why = requireNonNull(failure.getMessage());
    member.blame(why);
    if (kind == ProviderException.Kind.LIMITED || kind == ProviderException.Kind.TIMEOUT) {
      member.limits().overloaded();
    }
    switch (kind) {
      case LIMITED -> rest(Rest.Reason.LIMITED, failure);
      case QUOTA -> rest(Rest.Reason.PAUSED, failure);
      case DOWN, TIMEOUT, BROKEN -> member.breaker().onError(0, TimeUnit.MILLISECONDS, failure);
    }
  }

  /** It ended for a reason of our own. */
  void abandoned() {
    member.breaker().releasePermission();
  }

  private void rest(Rest.Reason reason, ProviderException failure) {
    member.rest().begin(reason, failure.retryAfter(), requireNonNull(failure.getMessage()));
    member.breaker().releasePermission();
  }
}
