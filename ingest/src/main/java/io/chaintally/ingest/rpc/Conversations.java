package io.chaintally.ingest.rpc;

import static java.util.Objects.requireNonNull;

import io.chaintally.ingest.NodeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A pool whose providers may each speak another protocol. A conversation is any number of requests,
 * such as the pages of one list, and all of them go to one provider. Each provider gets one try, so
 * its client does its own retries.
 *
 * @param <C> a provider's client
 */
public final class Conversations<C> implements AutoCloseable {
  /** What is asked of one provider. */
  public interface Conversation<C, T> {
    /**
     * Empty if the provider does not have it. {@link NodeException} counts against the provider.
     *
     * @param priority rises when a more urgent caller joins
     */
    Optional<T> hold(C client, Supplier<Priority> priority);
  }

  /** Conversations with equal keys share one answer, which must never be changed. */
  public final class Topic<T> {
    private final Merger<Optional<T>> merger = new Merger<>();

    /** Empty if no provider has it. Throws {@link NodeException} if one that may have it failed. */
    public Optional<T> ask(Object key, Priority priority, Conversation<C, T> conversation) {
      return merger.run(
          key,
          Route.DEFAULT.at(priority),
          flight -> {
            Optional<T> answer = hold(flight.ticket(), key, conversation);
            flight.share(answer);
            return answer;
          },
          Function.identity());
    }
  }

  private final Map<Provider, C> clients;
  private final ProviderPool pool;

  /** Of providers that do equally well, the first is asked. */
  public Conversations(Map<Provider, C> clients) {
    this.clients = clients;
    pool = new ProviderPool(List.copyOf(clients.keySet()), null);
  }

  public <T> Topic<T> topic() {
    return new Topic<>();
  }

  @Override
  public void close() {
    pool.close();
  }

  private <T> Optional<T> hold(Ticket ticket, Object key, Conversation<C, T> conversation) {
    Question<T> question = new Question<>(key, "", Question.ANY_HEIGHT);
    List<String> failures = new ArrayList<>();
    pool.ask(
        ticket,
        List.of(question),
        (lease, batch) -> {
          try {
            return List.of(
                conversation
                    .hold(requireNonNull(clients.get(lease.provider())), ticket::priority)
                    .map(Verdict::answered)
                    .orElseGet(() -> Verdict.of(Verdict.Kind.PRUNED, "")));
          } catch (NodeException e) {
            if (Thread.currentThread().isInterrupted()) {
              throw new NodeException("interrupted", e);
            }
            String why = lease.provider().hideSecrets(String.valueOf(e.getMessage()));
            String name = lease.provider().toString();
            failures.add(why.contains(name) ? why : name + " " + why);
            return List.of(Verdict.of(Verdict.Kind.REFUSED, why));
          }
        });
    T answer = question.outcome().verdict().value();
    if (answer == null && !failures.isEmpty()) {
      throw new NodeException(String.join("; ", failures));
    }
    return Optional.ofNullable(answer);
  }
}
