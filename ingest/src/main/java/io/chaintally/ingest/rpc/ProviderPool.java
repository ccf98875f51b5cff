package io.chaintally.ingest.rpc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.chaintally.ingest.NodeException;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The providers of one network, whatever its family and protocol. It takes each question to one
 * after another until one answers or all have declined. Requests run in their callers' threads.
 */
final class ProviderPool implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ProviderPool.class);
  private static final IntervalFunction BACKOFF =
      IntervalFunction.ofExponentialRandomBackoff(Duration.ofMillis(25), 2);

  /** One request. It gives a verdict for each question, or throws {@link ProviderException}. */
  interface Exchange<T> {
    List<Verdict<T>> run(Lease lease, List<Question<T>> questions);
  }

  /** A request that brought no question further. */
  private static final class Fruitless extends NodeException {
    private static final long serialVersionUID = 1L;

    final boolean anotherIsUntried;

    Fruitless(String message, boolean anotherIsUntried) {
      super(message);
      this.anotherIsUntried = anotherIsUntried;
    }
  }

  private final List<Member> members = new ArrayList<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("provider-%d").setDaemon(true).build());
  private final Identities identities;
  private final Dispatcher dispatcher;
  private final Retry retry;

  ProviderPool(List<Provider> providers, @Nullable Integer callsPerSecond) {
    Multiset<String> names = HashMultiset.create();
    for (Provider provider : providers) {
      int earlier = names.add(provider.toString(), 1);
      String name = provider + (earlier == 0 ? "" : "#" + (earlier + 1));
      members.add(
          new Member(provider, name, requireNonNullElse(callsPerSecond, Integer.MAX_VALUE)));
    }
    identities = new Identities(members, this::inBackground);
    dispatcher = new Dispatcher(callsPerSecond, identities::startDueChecks);
    retry =
        Retry.of(
            "rpc",
            RetryConfig.custom()
                .maxAttempts(4 + members.size())
                .retryExceptions(Fruitless.class)
                .intervalBiFunction(
                    (attempt, outcome) ->
                        ((Fruitless) outcome.getLeft()).anotherIsUntried
                            ? 0L
                            : BACKOFF.apply(Math.min(attempt, 5)))
                .build());
  }

  List<Member> members() {
    return members;
  }

  List<Provider> providers() {
    return members.stream().map(Member::provider).toList();
  }

  List<ProviderHealth> health() {
    return members.stream().map(Member::health).toList();
  }

  Identities identities() {
    return identities;
  }

  int queued() {
    return dispatcher.waiting();
  }

  void inBackground(Runnable task) {
    try {
      threads.execute(task);
    } catch (RejectedExecutionException e) {
      throw new NodeException("stopping", e);
    }
  }

  /** Gives every question its outcome, or throws {@link NodeException}. */
  <T> void ask(Ticket ticket, List<Question<T>> questions, Exchange<T> exchange) {
    Member only = ticket.route().only();
    List<Member> asked = only == null ? members : List.of(only);
    // A window, so that a long list is not walked for each request.
    for (List<Question<T>> window : Lists.partition(questions, 10 * Limits.MAX_BATCH)) {
      while (window.stream().anyMatch(Question::isOpen)) {
        retry.executeRunnable(() -> step(ticket, asked, window, exchange));
      }
    }
  }

  @Override
  public void close() {
    dispatcher.close();
    threads.shutdownNow();
  }

  private <T> void step(
      Ticket ticket, List<Member> asked, List<Question<T>> questions, Exchange<T> exchange) {
    List<Question<T>> open = stillOpen(questions, asked, ticket.route());
    if (open.isEmpty()) {
      return;
    }
    Lease lease = dispatcher.acquire(ticket, asked, open);
    Member member = lease.member();
    List<Question<T>> batch =
        open.stream().filter(question -> question.mayGoTo(member)).limit(lease.calls()).toList();
    String trouble;
    try {
      trouble = send(ticket.route(), lease, batch, exchange);
    } finally {
      dispatcher.release(lease);
    }
    if (trouble != null) {
      Question<T> first = batch.get(0);
      throw new Fruitless(
          trouble,
          asked.stream()
              .anyMatch(one -> first.mayGoTo(one) && !first.hasFailedAt(one) && one.isReady()));
    }
  }

  private static <T> List<Question<T>> stillOpen(
      List<Question<T>> questions, List<Member> asked, Route route) {
    List<Question<T>> open = new ArrayList<>();
    for (Question<T> question : Iterables.filter(questions, Question::isOpen)) {
      for (Member member : asked) {
        Verdict<T> lack = member.gaps().lack(question.method());
        if (lack != null && !route.checking()) {
          question.decline(member, lack);
        }
      }
      question.giveUpUnlessAnyOf(asked);
      if (question.isOpen()) {
        open.add(question);
      }
    }
    return open;
  }

  /** Returns what went wrong, or null if any question came further. */
  private <T> @Nullable String send(
      Route route, Lease lease, List<Question<T>> batch, Exchange<T> exchange) {
    Member member = lease.member();
    if (batch.isEmpty()) {
      // The provider fell behind since it was chosen.
      lease.abandoned();
      return null;
    }
    List<Verdict<T>> verdicts;
    try {
      verdicts = exchange.run(lease, batch);
    } catch (ProviderException e) {
      lease.failed(e);
      batch.forEach(question -> question.failAt(member));
      if (e.kind() == ProviderException.Kind.DOWN
          || e.kind() == ProviderException.Kind.TIMEOUT
          || (e.kind() == ProviderException.Kind.BROKEN && member.isFailing())) {
        identities.doubt(member, route);
      }
      return e.getMessage();
    } catch (RuntimeException e) {
      lease.abandoned();
      throw e;
    }
    lease.replied();
    return book(route, lease, batch, verdicts);
  }

  private <T> @Nullable String book(
      Route route, Lease lease, List<Question<T>> batch, List<Verdict<T>> verdicts) {
    Member member = lease.member();
    boolean progress = false;
    Map<Verdict.Kind, String> seen = new EnumMap<>(Verdict.Kind.class);
    // A refusal of a whole request does not say which of its methods it is for.
    boolean oneMethod = batch.stream().map(Question::method).distinct().count() == 1;
    for (int i = 0; i < batch.size(); i++) {
      Verdict<T> verdict = verdicts.get(i);
      seen.put(verdict.kind(), verdict.why());
      progress |= apply(member, batch.get(i), verdict);
      if (!route.checking()
          && !batch.get(i).method().isEmpty()
          && (verdict.kind() == Verdict.Kind.UNSUPPORTED
              || (verdict.kind() == Verdict.Kind.REFUSED && oneMethod))
          && member.gaps().noteLacking(batch.get(i).method(), verdict)) {
        LOG.info("{} does not serve {} for now: {}", member, batch.get(i).method(), verdict.why());
      }
    }
    String trouble = react(route, lease, seen, batch.size());
    return progress ? null : trouble;
  }

  /** Returns whether the question came further. */
  private static <T> boolean apply(Member member, Question<T> question, Verdict<T> verdict) {
    Verdict.Kind kind = verdict.kind();
    if (kind == Verdict.Kind.UNSURE && question.countInternalErrorOf(member)) {
      kind = Verdict.Kind.ABSENT;
    }
    switch (kind) {
      case ANSWERED -> {
        member.gaps().noteServed(question.method());
        question.answer(member, verdict);
      }
      case TOO_WIDE -> {
        member.gaps().noteTooWide(question.span());
        question.decline(member, verdict);
      }
      case ABSENT, PRUNED, UNSUPPORTED, REFUSED -> question.decline(member, verdict);
      case UNSURE, FAULTY, LIMITED, QUOTA -> {
        question.failAt(member);
        return false;
      }
      case TOO_LARGE -> {}
    }
    return true;
  }

  /** Books the worst of one reply's verdicts against the provider. Null if none was bad. */
  private @Nullable String react(
      Route route, Lease lease, Map<Verdict.Kind, String> seen, int calls) {
    Member member = lease.member();
    Verdict.Kind worst = Collections.max(seen.keySet());
    String why = requireNonNull(seen.get(worst));
    switch (worst) {
      case ANSWERED, ABSENT, PRUNED, UNSUPPORTED -> {
        if (!seen.containsKey(Verdict.Kind.UNSURE)) {
          lease.served();
          return null;
        }
        why = requireNonNull(seen.get(Verdict.Kind.UNSURE));
      }
      case TOO_WIDE -> {
        return null;
      }
      case TOO_LARGE -> {
        member.limits().tooLarge(calls);
        return null;
      }
      case LIMITED -> {
        member.limits().overloaded();
        member.rest().begin(Rest.Reason.LIMITED, Duration.ZERO, why);
      }
      case QUOTA -> member.rest().begin(Rest.Reason.PAUSED, Duration.ZERO, why);
      // If its check is refused too, the cause is the key and not the method.
      case REFUSED -> identities.doubt(member, route);
      case UNSURE, FAULTY -> {}
    }
    member.blame(why);
    return why;
  }
}
