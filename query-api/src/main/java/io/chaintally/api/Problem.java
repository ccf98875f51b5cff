package io.chaintally.api;

import com.clickhouse.client.api.ClickHouseException;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.HttpStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A request that gets no answer, and why: an RFC 9457 problem document. */
public final class Problem extends RuntimeException {
  public static final String MEDIA_TYPE = "application/problem+json";

  private static final Logger LOG = LoggerFactory.getLogger(Problem.class);
  private static final long serialVersionUID = 1L;

  /** What the client gets. */
  public record ProblemDocument(
      String type,
      String title,
      int status,
      String detail,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Cause> causes) {}

  /**
   * One reason why a process is not ready.
   *
   * @param network null if it concerns the whole process
   */
  public record Cause(@Nullable String network, String detail) {
    @Override
    public String toString() {
      return network == null ? detail : network + ": " + detail;
    }
  }

  private final HttpStatus status;
  private final transient List<Cause> causes;
  private final long retrySeconds;

  public Problem(HttpStatus status, String detail) {
    this(status, detail, List.of(), 1);
  }

  private Problem(HttpStatus status, String detail, List<Cause> causes, long retrySeconds) {
    super(detail, null, false, false);
    this.status = status;
    this.causes = causes;
    this.retrySeconds = retrySeconds;
  }

  static Problem notReady(List<Cause> causes) {
    String detail = String.join(" ", Lists.transform(causes, Cause::toString));
    return new Problem(HttpStatus.SERVICE_UNAVAILABLE, detail, causes, 1);
  }

  public static <T> T networkIn(Map<String, T> served, String name) {
    T network = served.get(name);
    if (network == null) {
      throw notFound(
          "There is no such network. Served here: %s."
              .formatted(String.join(", ", served.keySet())));
    }
    return network;
  }

  public static Problem badParameter(String name, @Nullable String expectation) {
    return new Problem(
        HttpStatus.BAD_REQUEST, "The parameter %s is not valid: %s.".formatted(name, expectation));
  }

  public static Problem notFound(String detail) {
    return new Problem(HttpStatus.NOT_FOUND, detail);
  }

  /** The request is well formed, and the index cannot answer it truthfully. */
  public static Problem unanswerable(String detail) {
    return new Problem(HttpStatus.UNPROCESSABLE_CONTENT, detail);
  }

  public static Problem unavailable(String detail) {
    return new Problem(HttpStatus.SERVICE_UNAVAILABLE, detail);
  }

  public static Problem throttled(String detail) {
    return new Problem(HttpStatus.TOO_MANY_REQUESTS, detail);
  }

  public static Problem throttled(String detail, Duration wait) {
    return new Problem(HttpStatus.TOO_MANY_REQUESTS, detail, List.of(), wait.toSeconds() + 1);
  }

  /** What a client is told of an error. One that is no problem of the request is logged. */
  public static Problem from(Exception error, Context context) {
    if (error instanceof Problem problem) {
      return problem;
    }
    String path = CharMatcher.javaIsoControl().removeFrom(context.path());
    LOG.warn("{} failed: {}", path, Throwables.getRootCause(error).getMessage(), error);
    return error instanceof ClickHouseException
        ? unavailable("The database did not answer in time. Try again.")
        : new Problem(HttpStatus.INTERNAL_SERVER_ERROR, "The server's log has the cause.");
  }

  public HttpStatus status() {
    return status;
  }

  public void writeTo(Context context) {
    writeHeadersTo(context);
    context.contentType(MEDIA_TYPE).result(bytes());
  }

  public void writeHeadersTo(Context context) {
    if (status == HttpStatus.TOO_MANY_REQUESTS || status == HttpStatus.SERVICE_UNAVAILABLE) {
      context.header(Header.RETRY_AFTER, Long.toString(retrySeconds));
    }
    context.header(Header.CACHE_CONTROL, "no-store").removeHeader(Header.CONTENT_DISPOSITION);
    context.status(status);
  }

  byte[] bytes() {
    return Json.bytes(
        new ProblemDocument(
            "about:blank",
            status.getMessage(),
            status.getCode(),
            String.valueOf(getMessage()),
            causes));
  }
}
