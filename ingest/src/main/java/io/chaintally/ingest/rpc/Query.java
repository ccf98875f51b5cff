package io.chaintally.ingest.rpc;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Some requests of one kind, each as a JSON-RPC call, as a REST path, or as both. */
public final class Query<T> {
  record Rpc<T>(IntFunction<Call> call, ResultReader<T> reader) {}

  record Rest<T>(IntFunction<String> path, Function<RestReply, T> reader) {}

  final String name;
  final int count;
  long height = Question.ANY_HEIGHT;
  @Nullable Rpc<T> rpc;
  @Nullable Rest<T> rest;
  @Nullable Duration patience;
  ResultCheck<T> check = (index, result) -> {};
  Predicate<T> isLacking = result -> false;

  /**
   * Takes no protocol yet.
   *
   * @param name of what a provider can lack as a whole
   */
  public Query(String name, int count) {
    this.name = name;
    this.count = count;
  }

  @CanIgnoreReturnValue
  public Query<T> rpc(IntFunction<Call> call, ResultReader<T> reader) {
    rpc = new Rpc<>(call, reader);
    return this;
  }

  /** The reader may throw {@link io.chaintally.ingest.NodeException}, as a check does. */
  @CanIgnoreReturnValue
  public Query<T> rest(IntFunction<String> path, Function<RestReply, T> reader) {
    rest = new Rest<>(path, reader);
    return this;
  }

  /** Passes over providers that lag below this height. */
  @CanIgnoreReturnValue
  public Query<T> reaching(long needed) {
    height = needed;
    return this;
  }

  @CanIgnoreReturnValue
  public Query<T> check(ResultCheck<T> newCheck) {
    check = newCheck;
    return this;
  }

  /** A result like this shows that its provider does not serve the query. */
  @CanIgnoreReturnValue
  public Query<T> unless(Predicate<T> lacking) {
    isLacking = lacking;
    return this;
  }

  /** For a call on which a node works in silence for this long. */
  @CanIgnoreReturnValue
  public Query<T> waiting(Duration longest) {
    patience = longest;
    return this;
  }
}
