package io.chaintally.ingest.rpc;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import io.chaintally.ingest.NodeException;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Plain HTTP requests to a pool of providers. A path lies under the provider's URL. */
public final class RestClient implements AutoCloseable {
  /** The most requests that one provider gets at once. */
  public static final int CONNECTIONS = Limits.MAX_CONCURRENCY;

  private static final RequestBody NO_BODY = RequestBody.create(new byte[0]);
  private static final int NEVER_MISSING = 0;

  /** What the views of one client have in common. */
  private record Shared(
      ProviderPool pool,
      Http http,
      Merger<RestReply> merger,
      String tokenHeader,
      Map<Provider, String> tokens) {}

  private record Key(String path, int missing, long height) {}

  private final Shared shared;
  private final Route route;
  private final long height;

  /**
   * Connects to no provider until the first request. Its requests have the lowest priority.
   *
   * @param token null to take each provider's from the user-info of its URL
   */
  public RestClient(
      List<Provider> providers,
      @Nullable Integer callsPerSecond,
      String tokenHeader,
      @Nullable String token) {
    this(
        new Shared(
            new ProviderPool(providers, callsPerSecond),
            new Http(),
            new Merger<>(),
            tokenHeader,
            Maps.toMap(providers, provider -> tokenOf(provider, token))),
        Route.DEFAULT,
        Question.ANY_HEIGHT);
  }

  private RestClient(Shared shared, Route route, long height) {
    this.shared = shared;
    this.route = route;
    this.height = height;
  }

  /** A view on the same pool whose requests have this priority. */
  public RestClient at(Priority priority) {
    return new RestClient(shared, route.at(priority), height);
  }

  /** A view that passes over providers that lag below this height. */
  public RestClient reaching(long needed) {
    return route.only() == null ? new RestClient(shared, route, needed) : this;
  }

  public List<Provider> providers() {
    return shared.pool().providers();
  }

  public List<ProviderHealth> health() {
    return shared.pool().health();
  }

  /**
   * Has each provider's chain checked from now on, and returns that of the first that answers.
   *
   * @param identity is given a view that asks one provider
   */
  public Map<String, String> connect(Function<RestClient, Map<String, String>> identity) {
    return identities().connect(one -> identity.apply(viewOf(one)));
  }

  public Identities identities() {
    return shared.pool().identities();
  }

  /** The function is called once for each provider, with a view that asks only that one. */
  public Heads heads(Function<RestClient, Supplier<Tip>> readers) {
    return new Heads(shared.pool(), one -> readers.apply(viewOf(one)));
  }

  public RestReply get(String path) {
    return get(path, Function.identity());
  }

  /** If the reader throws {@link NodeException}, the provider is blamed and another is asked. */
  public <T> T get(String path, Function<RestReply, T> reader) {
    return find(path, NEVER_MISSING, reader).orElseThrow();
  }

  /** Like {@link #get}, but empty once every provider has answered with the missing status. */
  public <T> Optional<T> find(String path, int missing, Function<RestReply, T> reader) {
    return shared
        .merger()
        .run(
            new Key(path, missing, height),
            route,
            flight -> lead(flight, path, missing, reader),
            reply -> Optional.of(reader.apply(reply)));
  }

  public RestReply post(String path) {
    return requireNonNull(
        ask(
                new Ticket(route),
                path,
                lease -> Verdict.answered(exchange(lease, request(lease, path).post(NO_BODY))))
            .verdict()
            .value());
  }

  /** For a request that the node holds until it has news. Empty if none came in time. */
  public Optional<RestReply> poll(String path, Duration patience) {
    return requireNonNull(
        ask(new Ticket(route), path, lease -> Verdict.answered(hold(lease, path, patience)))
            .verdict()
            .value());
  }

  /** Closes every view. */
  @Override
  public void close() {
    shared.pool().close();
    shared.http().close();
  }

  private <T> Optional<T> lead(
      Merger<RestReply>.Flight flight, String path, int missing, Function<RestReply, T> reader) {
    Question.Outcome<Supplier<T>> outcome =
        ask(
            flight.ticket(),
            path,
            lease -> {
              RestReply reply = exchange(lease, request(lease, path));
              if (reply.status() == missing) {
                return Verdict.of(Verdict.Kind.PRUNED, reply.toString());
              } else if (reply.isUnauthorized()) {
                return new Verdict<>(
                    Verdict.Kind.REFUSED, () -> reader.apply(reply), reply.toString());
              }
              try {
                T result = reader.apply(reply);
                flight.share(reply);
                return Verdict.answered(() -> result);
              } catch (NodeException e) {
                return Verdict.of(Verdict.Kind.FAULTY, String.valueOf(e.getMessage()));
              }
            });
    Supplier<T> result = outcome.verdict().value();
    if (result == null && !outcome.unanimous()) {
      throw new NodeException(outcome.verdict().why() + ", and the others are down or behind");
    }
    return Optional.ofNullable(result).map(Supplier::get);
  }

  private <T> Question.Outcome<T> ask(
      Ticket ticket, String path, Function<Lease, Verdict<T>> exchange) {
    Question<T> question = new Question<>(path, "", height);
    shared.pool().ask(ticket, List.of(question), (lease, batch) -> List.of(exchange.apply(lease)));
    return question.outcome();
  }

  private RestClient viewOf(Route one) {
    return new RestClient(shared, one, Question.ANY_HEIGHT);
  }

  private Request.Builder request(Lease lease, String path) {
    Provider provider = lease.provider();
    Request.Builder request = provider.request(path);
    String token = token(provider);
    return token.isEmpty() ? request : request.header(shared.tokenHeader(), token);
  }

  private RestReply exchange(Lease lease, Request.Builder request) {
    try (Response response = shared.http().send(lease, request.build())) {
      return reply(lease.provider(), response);
    } catch (IOException e) {
      throw shared.http().silent(lease.provider(), e);
    }
  }

  /** The time that it takes says nothing about the provider. */
  private Optional<RestReply> hold(Lease lease, String path, Duration patience) {
    Provider provider = lease.provider();
    try (Response response = shared.http().send(provider, request(lease, path).build(), patience)) {
      return Optional.of(reply(provider, response));
    } catch (SocketTimeoutException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw shared.http().silent(provider, e);
    }
  }

  private RestReply reply(Provider provider, Response response) throws IOException {
    return new RestReply(provider, token(provider), response.code(), response.body().bytes());
  }

  private String token(Provider provider) {
    return requireNonNull(shared.tokens().get(provider));
  }

  private static String tokenOf(Provider provider, @Nullable String given) {
    String token = (given == null ? provider.userInfoToken() : given).strip();
    if (!CharMatcher.inRange(' ', '~').matchesAllOf(token)) {
      throw new Failure(
          "The token for %s has a character that HTTP cannot carry".formatted(provider),
          "Copy the token again");
    }
    return token;
  }
}
