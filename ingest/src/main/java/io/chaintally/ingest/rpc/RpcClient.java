package io.chaintally.ingest.rpc;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import io.chaintally.ingest.NodeException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * JSON-RPC in batches, over a pool of providers. A call that one provider fails, lacks or answers
 * with null goes to another; only a result or a revert ends it early.
 */
public final class RpcClient implements AutoCloseable {
  /** What the views of one client have in common. */
  private static final class Shared {
    final ProviderPool pool;
    final RpcTransport transport = new RpcTransport(false);
    final Merger<List<Answer<TokenBuffer>>> merger = new Merger<>();
    volatile ToLongFunction<Call> heights = call -> Question.ANY_HEIGHT;

    Shared(ProviderPool pool) {
      this.pool = pool;
    }
  }

  /** A result, with its tokens if other callers wait for them. */
  private record Read<T>(T result, @Nullable TokenBuffer tokens) {}

  private final Shared shared;
  private final Route route;

  /**
   * Connects to no provider until the first call. Its calls have the lowest priority.
   *
   * @param callsPerSecond to all providers together, each call in a batch counting; null for no
   *     limit
   */
  public RpcClient(List<Provider> providers, @Nullable Integer callsPerSecond) {
    this(new Shared(new ProviderPool(providers, callsPerSecond)), Route.DEFAULT);
  }

  private RpcClient(Shared shared, Route route) {
    this.shared = shared;
    this.route = route;
  }

  /** A view on the same pool whose calls have this priority. */
  public RpcClient at(Priority priority) {
    return new RpcClient(shared, route.at(priority));
  }

  public List<Provider> providers() {
    return shared.pool.providers();
  }

  public List<ProviderHealth> health() {
    return shared.pool.health();
  }

  /**
   * Has each provider's chain checked from now on, and returns that of the first that answers.
   *
   * @param identity is given a view that asks one provider; it leaves out what that one lacks
   * @param heights the height that a call names: -1 for none, Long.MAX_VALUE for the head
   */
  public Map<String, String> connect(
      Function<RpcClient, Map<String, String>> identity, ToLongFunction<Call> heights) {
    shared.heights = heights;
    return identities().connect(one -> identity.apply(new RpcClient(shared, one)));
  }

  public Identities identities() {
    return shared.pool.identities();
  }

  /** The function is called once for each provider, with a view that asks only that one. */
  public Heads heads(Function<RpcClient, Supplier<Tip>> readers) {
    return new Heads(shared.pool, one -> readers.apply(new RpcClient(shared, one)));
  }

  public Answer<JsonNode> call(String method, Object... params) {
    return send(List.of(Call.of(method, params)), ResultReader.TREE).get(0);
  }

  /** One answer for each call, in the calls' order. */
  public <T> List<Answer<T>> send(List<Call> calls, ResultReader<T> reader) {
    return send(calls, reader, (index, result) -> {});
  }

  /** One answer for each call, in the calls' order. Every result has passed the check. */
  public <T> List<Answer<T>> send(List<Call> calls, ResultReader<T> reader, ResultCheck<T> check) {
    List<Call> fixed = List.copyOf(calls);
    return fixed.isEmpty()
        ? List.of()
        : shared.merger.run(
            fixed,
            route,
            flight -> lead(flight, fixed, reader, check),
            answers -> follow(answers, reader, check));
  }

  /** Has the call go to another provider next time, since this answer may be why a check failed. */
  public void doubt(Call call, Answer<?> answer) {
    senderOf(answer).ifPresent(member -> member.gaps().doubt(call));
  }

  /** Holds an answer that proved wrong against its provider. */
  public void blame(Answer<?> answer, String why) {
    senderOf(answer).ifPresent(member -> member.blame(why));
  }

  /** Closes every view. */
  @Override
  public void close() {
    shared.pool.close();
    shared.transport.close();
  }

  /** How many callers wait for a provider or for an equal request. */
  int waiting() {
    return shared.pool.queued() + shared.merger.followers();
  }

  private <T> List<Answer<T>> lead(
      Merger<List<Answer<TokenBuffer>>>.Flight flight,
      List<Call> calls,
      ResultReader<T> reader,
      ResultCheck<T> check) {
    // Results are parsed straight from the socket, unless someone else needs them too.
    Supplier<Boolean> followed = Suppliers.memoize(flight::seal);
    ResultReader<Read<T>> keeping =
        json -> {
          if (!followed.get()) {
            return new Read<>(reader.read(json), null);
          }
          TokenBuffer tokens = json.readValueAs(TokenBuffer.class);
          return new Read<>(replay(tokens, reader), tokens);
        };
    List<Answer<Read<T>>> answers =
        ask(flight.ticket(), calls, keeping, (index, read) -> check.check(index, read.result()));
    if (followed.get()) {
      flight.share(map(answers, Read::tokens));
    }
    return map(answers, Read::result);
  }

  private static <T> List<Answer<T>> follow(
      List<Answer<TokenBuffer>> shared, ResultReader<T> reader, ResultCheck<T> check) {
    List<Answer<T>> answers = map(shared, tokens -> replay(tokens, reader));
    for (int i = 0; i < answers.size(); i++) {
      T result = answers.get(i).result();
      if (result != null) {
        check.check(i, result);
      }
    }
    return answers;
  }

  private <T> List<Answer<T>> ask(
      Ticket ticket, List<Call> calls, ResultReader<T> reader, ResultCheck<T> check) {
    Map<Question<Answer<T>>, Integer> places = new LinkedHashMap<>();
    for (Call call : calls) {
      long height = route.only() == null ? shared.heights.applyAsLong(call) : Question.ANY_HEIGHT;
      places.put(new Question<>(call, call.method(), height, call.span()), places.size());
    }
    List<Question<Answer<T>>> questions = List.copyOf(places.keySet());
    shared.pool.ask(
        ticket,
        questions,
        (lease, batch) -> {
          List<Integer> indexes =
              batch.stream().map(one -> requireNonNull(places.get(one))).toList();
          return shared.transport.exchange(
              lease,
              Lists.transform(indexes, calls::get),
              reader,
              (id, result) -> check.check(indexes.get(id), result));
        });
    return questions.stream().map(question -> answerOf(question.outcome())).toList();
  }

  static <T> Answer<T> answerOf(Question.Outcome<Answer<T>> outcome) {
    Answer<T> answer = outcome.verdict().value();
    if (answer == null) {
      throw new RefusedException(outcome.verdict().why(), outcome.unanimous());
    }
    return new Answer<>(
        answer.result(), answer.error(), outcome.member().toString(), outcome.unanimous());
  }

  private Optional<Member> senderOf(Answer<?> answer) {
    return shared.pool.members().stream()
        .filter(member -> member.toString().equals(answer.provider()))
        .findFirst();
  }

  private static <T> T replay(TokenBuffer tokens, ResultReader<T> reader) {
    try (JsonParser json = tokens.asParserOnFirstToken()) {
      return reader.read(json);
    } catch (IOException e) {
      throw new NodeException("the node's result has an unexpected form", e);
    }
  }

  private static <T, U> List<Answer<U>> map(
      List<Answer<T>> answers, Function<T, @Nullable U> change) {
    List<Answer<U>> changed = new ArrayList<>();
    for (Answer<T> answer : answers) {
      T result = answer.result();
      changed.add(answer.withResult(result == null ? null : change.apply(result)));
    }
    return changed;
  }
}
