package io.chaintally.simnode;

import static com.google.common.base.Preconditions.checkArgument;

import io.javalin.http.Context;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides, from a seed, which requests go wrong. A fault that does not fit its request, such as
 * short receipts when none were asked for, does no harm.
 */
public final class Faults {
  /** A fault, and a seed for its details. */
  record Strike(Fault fault, long seed) {}

  /** What a gateway answers in the node's place. */
  record Refusal(int status, String body, @Nullable String retryAfter) {}

  private final Dice dice;
  private List<Fault> kinds = List.of(Fault.values());
  private double rate;
  private int injected;
  private int requests;
  private @Nullable Refusal refusal;

  public Faults(long seed) {
    dice = new Dice(seed);
  }

  /** Spoils this share of HTTP requests with the given faults, or with all if none is given. */
  public synchronized void inject(double rate, Fault... only) {
    checkArgument(rate >= 0 && rate <= 1, "A fault rate is between 0 and 1, not %s", rate);
    this.rate = rate;
    kinds = List.of(only.length == 0 ? Fault.values() : only);
  }

  /** How many requests drew a fault so far. */
  public synchronized int injected() {
    return injected;
  }

  /** Answers every request like this until {@link #serve}, as for a revoked key or a quota. */
  public synchronized void refuse(int status, String body, @Nullable String retryAfter) {
    refusal = new Refusal(status, body, retryAfter);
  }

  public synchronized void serve() {
    refusal = null;
  }

  /** How many HTTP requests arrived so far. */
  public synchronized int requests() {
    return requests;
  }

  /** Serves a plain HTTP request, unless a gateway fails first. The node makes the body. */
  public void pass(Context context, Function<Optional<Fault>, byte[]> node) {
    if (turnsAway(context)) {
      return;
    }
    Optional<Fault> fault = draw().map(Strike::fault);
    if (!failsAtGateway(context, fault.orElse(null))) {
      byte[] body = node.apply(fault);
      context.result(
          fault.orElse(null) == Fault.CUT_OFF_BODY ? Arrays.copyOf(body, body.length / 2) : body);
    }
  }

  /** Counts a request, and answers it if it is refused. */
  synchronized boolean turnsAway(Context context) {
    requests++;
    if (refusal != null) {
      context.status(refusal.status()).result(refusal.body());
      Optional.ofNullable(refusal.retryAfter())
          .ifPresent(when -> context.header("Retry-After", when));
    }
    return refusal != null;
  }

  /** Answers a request if its fault is a gateway's. */
  static boolean failsAtGateway(Context context, @Nullable Fault fault) {
    if (fault == Fault.RATE_LIMIT) {
      context.status(429).header("Retry-After", "1").result("Too Many Requests");
    } else if (fault == Fault.SERVER_ERROR) {
      context.status(500).html("<html><body><h1>500 Internal Server Error</h1></body></html>");
    }
    return fault == Fault.RATE_LIMIT || fault == Fault.SERVER_ERROR;
  }

  synchronized Optional<Strike> draw() {
    if (rate == 0 || !dice.chance(rate)) {
      return Optional.empty();
    }
    injected++;
    return Optional.of(new Strike(dice.pick(kinds), dice.nextSeed()));
  }
}
