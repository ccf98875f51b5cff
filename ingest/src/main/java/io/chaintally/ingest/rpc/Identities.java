package io.chaintally.ingest.rpc;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.chaintally.ingest.NodeException;
import io.chaintally.schemas.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps providers of other chains out of a pool. Each is checked in the background before its first
 * use and after it was down, and gets no other request until it fits.
 */
public final class Identities {
  private static final Logger LOG = LoggerFactory.getLogger(ProviderPool.class);
  private static final Duration RECHECK = Duration.ofMillis(500);
  private static final Duration RECHECK_WRONG_CHAIN = Duration.ofSeconds(30);
  private static final Duration STRAGGLER_WAIT = Duration.ofSeconds(10);
  private static final Duration START_WAIT = Duration.ofSeconds(70);

  private static final class Check {
    boolean running;
    boolean warned;
    boolean outdated;
    Deadline next = Deadline.now();
    @Nullable Map<String, String> identity;
    @Nullable RuntimeException failure;
  }

  private final Map<Member, Check> checks = new LinkedHashMap<>();
  private final Executor threads;
  private @Nullable Function<Route, Map<String, String>> reader;
  private Map<String, String> expected = Map.of();
  private boolean adopted;

  Identities(List<Member> members, Executor threads) {
    this.threads = threads;
    members.forEach(member -> checks.put(member, new Check()));
  }

  /** Checks every provider, and takes the chain of the first that answers until one is adopted. */
  synchronized Map<String, String> connect(Function<Route, Map<String, String>> identityReader) {
    reader = identityReader;
    checks.forEach(
        (member, check) -> {
          member.stand(Member.Standing.UNCHECKED);
          if (!check.running) {
            start(member, check);
          }
        });
    Deadline stragglers = Deadline.in(STRAGGLER_WAIT);
    Deadline end = Deadline.in(START_WAIT);
    while (checks.values().stream().anyMatch(check -> check.running)
        && !(known().isEmpty() ? end : stragglers).hasPassed()) {
      try {
        wait(100);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new NodeException("interrupted", e);
      }
    }
    if (known().isEmpty()) {
      throw whyNone();
    }
    if (!adopted) {
      expected = known().get(0);
    }
    checks.forEach(this::judge);
    return expected;
  }

  /**
   * Fixes the chain, and warns of the providers that are left out.
   *
   * @param stored empty on a first run; keys that no identity has are ignored
   * @return the identity of a provider that fits, or else of one that does not
   * @throws NodeException if none fits and one that might does not answer
   */
  public synchronized Map<String, String> adopt(Map<String, String> stored) {
    if (!stored.isEmpty()) {
      expected = stored;
    }
    Optional<Map<String, String>> fitting = known().stream().filter(this::fits).findFirst();
    if (fitting.isEmpty() && known().size() == checks.size()) {
      return known().get(0);
    }
    adopted = true;
    checks.forEach(this::judge);
    if (fitting.isEmpty()) {
      startDueChecks();
      throw new NodeException("No node of the stored chain answers at --rpc");
    }
    // One provider may lack a part of the identity, such as a pruned first block.
    Map<String, String> identity = new HashMap<>(fitting.get());
    known().stream().filter(this::fits).forEach(other -> other.forEach(identity::putIfAbsent));
    if (stored.isEmpty()) {
      expected = identity;
      checks.forEach(this::judge);
    }
    return identity;
  }

  /** Has the provider checked again before its next use. */
  synchronized void doubt(Member member, Route route) {
    if (reader != null && !route.checking() && member.standing() == Member.Standing.FITS) {
      member.stand(Member.Standing.UNCHECKED);
      requireNonNull(checks.get(member)).outdated = true;
    }
  }

  synchronized void startDueChecks() {
    checks.forEach(
        (member, check) -> {
          if (member.standing() != Member.Standing.FITS
              && !check.running
              && check.next.hasPassed()
              && member.isAwake()) {
            start(member, check);
          }
        });
  }

  private void start(Member member, Check check) {
    Function<Route, Map<String, String>> read = requireNonNull(reader);
    threads.execute(
        () -> {
          try {
            finish(member, check, read.apply(new Route(Priority.HEAD, member, true)), null);
          } catch (RuntimeException e) {
            finish(member, check, null, e);
          }
        });
    check.running = true;
  }

  private synchronized void finish(
      Member member,
      Check check,
      @Nullable Map<String, String> identity,
      @Nullable RuntimeException failure) {
    check.running = false;
    check.outdated = false;
    check.identity = identity;
    check.failure = failure;
    check.next = Deadline.in(identity == null ? RECHECK : Duration.ZERO);
    if (failure instanceof RefusedException || failure instanceof Failure) {
      String why = String.valueOf(failure.getMessage());
      member.noteError(why);
      // At the start, the failure itself may be what the user is told.
      if (!expected.isEmpty()) {
        member.rest().begin(Rest.Reason.REFUSED, Duration.ZERO, why);
      }
    }
    if (!expected.isEmpty()) {
      judge(member, check);
    }
    notifyAll();
  }

  private void judge(Member member, Check check) {
    Map<String, String> identity = check.identity;
    String problem = null;
    if (identity == null) {
      problem = check.failure == null ? null : check.failure.getMessage();
    } else if (fits(identity)) {
      member.stand(check.outdated ? Member.Standing.UNCHECKED : Member.Standing.FITS);
      check.warned = false;
    } else {
      problem = "it serves another chain, " + new TreeMap<>(identity);
      check.warned &= member.isOnWrongChain();
      member.stand(Member.Standing.WRONG_CHAIN);
      member.noteError(problem);
      check.next = Deadline.in(RECHECK_WRONG_CHAIN);
    }
    if (problem != null && adopted && !check.warned && member.rest().reason() == null) {
      LOG.warn("{} is left out, and is tried again later: {}", member, problem);
      check.warned = true;
    }
  }

  private boolean fits(Map<String, String> identity) {
    return Maps.difference(identity, expected).entriesDiffering().isEmpty();
  }

  private List<Map<String, String>> known() {
    return checks.values().stream().map(check -> check.identity).filter(Objects::nonNull).toList();
  }

  /** A mistake of the user's only if that explains every provider. */
  private RuntimeException whyNone() {
    List<String> reasons = new ArrayList<>();
    checks.forEach(
        (member, check) ->
            reasons.add(
                check.failure == null
                    ? member + " did not answer"
                    : String.valueOf(check.failure.getMessage())));
    return checks.values().stream().allMatch(check -> check.failure instanceof Failure)
        ? requireNonNull(checks.values().iterator().next().failure)
        : new NodeException(String.join("; ", reasons));
  }
}
