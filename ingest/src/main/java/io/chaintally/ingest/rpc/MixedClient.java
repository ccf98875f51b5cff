package io.chaintally.ingest.rpc;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.ingest.NodeException;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * One pool of providers, of which some speak JSON-RPC and some REST. The first answer of each tells
 * which, so the first query must have both forms.
 */
public final class MixedClient implements AutoCloseable {
  public enum Protocol {
    JSON_RPC,
    REST
  }

  private static final RpcError NOT_SERVED = new RpcError(-32601, "it does not serve this");

  /** What the views of one client have in common. */
  private record Shared(
      ProviderPool pool, RpcTransport rpc, Http http, Map<Member, Protocol> protocols) {}

  private final Shared shared;
  private final Route route;

  /** Connects to no provider until the first query. Its queries have the lowest priority. */
  public MixedClient(List<Provider> providers, @Nullable Integer callsPerSecond) {
    this(
        new Shared(
            new ProviderPool(providers, callsPerSecond),
            new RpcTransport(true),
            new Http(),
            new ConcurrentHashMap<>()),
        Route.DEFAULT);
  }

  private MixedClient(Shared shared, Route route) {
    this.shared = shared;
    this.route = route;
  }

  /** A view on the same pool whose queries have this priority. */
  public MixedClient at(Priority priority) {
    return new MixedClient(shared, route.at(priority));
  }

  public List<ProviderHealth> health() {
    return shared.pool().health();
  }

  /** Whether a provider that this view asks has answered in this protocol. */
  public boolean speaks(Protocol protocol) {
    return members().stream().anyMatch(member -> shared.protocols().get(member) == protocol);
  }

  /**
   * Has each provider's chain checked from now on, and returns that of the first that answers.
   *
   * @param identity is given a view that asks one provider
   */
  @CanIgnoreReturnValue
  public Map<String, String> connect(Function<MixedClient, Map<String, String>> identity) {
    return identities().connect(one -> identity.apply(new MixedClient(shared, one)));
  }

  public Identities identities() {
    return shared.pool().identities();
  }

  /** The function is called once for each provider, with a view that asks only that one. */
  public Heads heads(Function<MixedClient, Supplier<Tip>> readers) {
    return new Heads(shared.pool(), one -> readers.apply(new MixedClient(shared, one)));
  }

  /** One answer for each request, in order. Every result has passed the check. */
  public <T> List<Answer<T>> ask(Query<T> query) {
    long height = route.only() == null ? query.height : Question.ANY_HEIGHT;
    Map<Question<Answer<T>>, Integer> places = new LinkedHashMap<>();
    for (int i = 0; i < query.count; i++) {
      Question<Answer<T>> question = new Question<>(query.name + i, query.name, height);
      members().stream()
          .filter(member -> !takes(query, shared.protocols().get(member)))
          .forEach(member -> question.decline(member, notServed(member)));
      places.put(question, i);
    }
    List<Question<Answer<T>>> questions = List.copyOf(places.keySet());
    shared
        .pool()
        .ask(
            new Ticket(route),
            questions,
            (lease, batch) -> {
              List<Integer> indexes =
                  batch.stream().map(one -> requireNonNull(places.get(one))).toList();
              return exchange(lease, query, indexes).stream()
                  .map(
                      verdict ->
                          isLacking(query, verdict)
                              ? MixedClient.<T>notServed(lease.member())
                              : verdict)
                  .toList();
            });
    return questions.stream().map(question -> RpcClient.answerOf(question.outcome())).toList();
  }

  /** Closes every view. */
  @Override
  public void close() {
    shared.pool().close();
    shared.rpc().close();
    shared.http().close();
  }

  private List<Member> members() {
    return route.only() == null ? shared.pool().members() : List.of(route.only());
  }

  private <T> List<Verdict<Answer<T>>> exchange(
      Lease lease, Query<T> query, List<Integer> indexes) {
    Member member = lease.member();
    Protocol known = shared.protocols().get(member);
    if (known != null) {
      return exchange(known, lease, query, indexes);
    }
    Supplier<List<Verdict<Answer<T>>>> first;
    try {
      List<Verdict<Answer<T>>> verdicts = exchange(Protocol.JSON_RPC, lease, query, indexes);
      if (learn(member, Protocol.JSON_RPC, verdicts)) {
        return verdicts;
      }
      first = () -> verdicts;
    } catch (ProviderException e) {
      if (e.kind() != ProviderException.Kind.BROKEN) {
        throw e;
      }
      first =
          () -> {
            throw e;
          };
    }
    List<Verdict<Answer<T>>> second = exchange(Protocol.REST, lease, query, indexes);
    return learn(member, Protocol.REST, second) ? second : first.get();
  }

  private <T> boolean learn(Member member, Protocol protocol, List<Verdict<Answer<T>>> verdicts) {
    boolean answered = verdicts.get(0).kind() == Verdict.Kind.ANSWERED;
    if (answered) {
      shared.protocols().put(member, protocol);
    }
    return answered;
  }

  private <T> List<Verdict<Answer<T>>> exchange(
      Protocol protocol, Lease lease, Query<T> query, List<Integer> indexes) {
    Query.Rpc<T> rpc = query.rpc;
    Query.Rest<T> rest = query.rest;
    if (protocol == Protocol.JSON_RPC && rpc != null) {
      return shared
          .rpc()
          .exchange(
              query.patience == null ? lease : lease.waiting(query.patience),
              indexes.stream().map(index -> rpc.call().apply(index)).toList(),
              rpc.reader(),
              (id, result) -> query.check.check(indexes.get(id), result));
    }
    if (protocol == Protocol.REST && rest != null) {
      return indexes.stream().map(index -> get(lease, rest, query.check, index)).toList();
    }
    return Collections.nCopies(indexes.size(), notServed(lease.member()));
  }

  private <T> Verdict<Answer<T>> get(
      Lease lease, Query.Rest<T> rest, ResultCheck<T> check, int index) {
    Provider provider = lease.provider();
    RestReply reply;
    try (Response response =
        shared.http().send(lease, provider.request(rest.path().apply(index)).build())) {
      reply = new RestReply(provider, "", response.code(), response.body().bytes());
    } catch (IOException e) {
      throw shared.http().silent(provider, e);
    }
    if (reply.isUnauthorized()) {
      return Verdict.of(Verdict.Kind.REFUSED, reply.toString());
    }
    if (reply.status() == 404) {
      return new Verdict<>(
          Verdict.Kind.ABSENT,
          new Answer<>(null, new RpcError(404, "not found")),
          reply.toString());
    }
    try {
      T result = rest.reader().apply(reply);
      check.check(index, result);
      return Verdict.answered(new Answer<>(result, null));
    } catch (NodeException e) {
      return Verdict.of(Verdict.Kind.FAULTY, provider.hideSecrets(String.valueOf(e.getMessage())));
    }
  }

  private static boolean takes(Query<?> query, @Nullable Protocol protocol) {
    return protocol == null || (protocol == Protocol.REST ? query.rest != null : query.rpc != null);
  }

  private static <T> boolean isLacking(Query<T> query, Verdict<Answer<T>> verdict) {
    T result = verdict.value() == null ? null : verdict.value().result();
    return result != null && query.isLacking.test(result);
  }

  private static <T> Verdict<Answer<T>> notServed(Member member) {
    return new Verdict<>(
        Verdict.Kind.UNSUPPORTED, new Answer<>(null, NOT_SERVED), member + " does not give it");
  }
}
