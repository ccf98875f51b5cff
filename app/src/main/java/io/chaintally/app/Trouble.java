package io.chaintally.app;

import static java.util.Objects.requireNonNullElse;

import com.clickhouse.client.api.ClickHouseException;
import com.clickhouse.client.api.ServerException;
import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.RpcError;
import io.chaintally.schemas.Failure;
import java.io.UncheckedIOException;
import java.util.Set;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/** Tells errors that waiting may mend from those that need a person, and puts both into words. */
public final class Trouble {
  /**
   * ClickHouse's codes for an unknown user, a wrong or missing password, read-only and no grant.
   */
  private static final Set<Integer> REFUSALS = Set.of(192, 193, 194, 516, 164, 497);

  private Trouble() {}

  /** Null if trying again may help. */
  public static @Nullable Failure asFailure(Throwable error) {
    for (Throwable cause : Throwables.getCausalChain(error)) {
      if (cause instanceof Failure failure) {
        return failure;
      }
      if (cause instanceof ServerException refusal && REFUSALS.contains(refusal.getCode())) {
        return new Failure(
            "ClickHouse refused the login or its request (%s)".formatted(brief(refusal)),
            "Check --clickhouse-user and --clickhouse-password, and that user's grants");
      }
      if (cause instanceof AuthenticationException || cause instanceof AuthorizationException) {
        return new Failure(
            "Kafka refused the login or its request (%s)".formatted(brief(cause)),
            "Check the settings in --kafka-config, and that principal's rights");
      }
    }
    return null;
  }

  /** With the remedy, if there is one. */
  public static String explain(Throwable error) {
    Failure failure = asFailure(error);
    return failure == null ? describe(error) + "." : String.valueOf(failure.getMessage());
  }

  /** One sentence, without its full stop. */
  public static String describe(Throwable error) {
    String detail = brief(Throwables.getRootCause(error));
    if (find(error, ServerException.class) != null) {
      return "ClickHouse refused a request (%s)".formatted(detail);
    }
    if (find(error, ClickHouseException.class) != null) {
      return "ClickHouse does not answer (%s)".formatted(detail);
    }
    if (find(error, RetriableException.class) != null) {
      return "Kafka does not answer (%s)".formatted(detail);
    }
    Throwable named = find(error, NodeException.class);
    named = named != null ? named : find(error, UncheckedIOException.class);
    if (named != null) {
      return brief(named);
    }
    return Throwables.getRootCause(error) instanceof KafkaException
        ? "Kafka refused a request (%s)".formatted(detail)
        : detail;
  }

  static <T extends Throwable> @Nullable T find(Throwable error, Class<T> type) {
    return Iterables.getFirst(Iterables.filter(Throwables.getCausalChain(error), type), null);
  }

  private static String brief(Throwable error) {
    String message = requireNonNullElse(error.getMessage(), error.getClass().getSimpleName());
    return CharMatcher.is('.').trimTrailingFrom(RpcError.printable(message));
  }
}
